apiVersion: vzone/v1
kind: Inventory
vcenters:
- server: vc1.example.com
  objects:
  - {path: /dc1, type: Datacenter}
  - {path: /dc1/host/cluster-a, type: ClusterComputeResource}
  - {path: /dc1/host/cluster-b, type: ClusterComputeResource}
  - {path: /dc1/datastore/ds-a, type: Datastore}
  - {path: /dc1/datastore/ds-b, type: Datastore}
  - {path: /dc1/network/net-a, type: Network}
  categories:
  - {name: openshift-region, cardinality: SINGLE}
  - {name: openshift-zone, cardinality: SINGLE}
  tags:
  - {name: east, category: openshift-region, attached: [/dc1]}
  - {name: east-a, category: openshift-zone, attached: [/dc1/host/cluster-a]}
  - {name: east-b, category: openshift-zone, attached: [/dc1/host/cluster-b]}
