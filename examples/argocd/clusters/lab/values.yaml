infraID: lab-4hh8s
computeCluster: east-2
datastore: ssd-2
