infraID: prod-x7k2p
computeCluster: east-1
datastore: ssd-1
workers: 6
