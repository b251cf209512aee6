apiVersion: vzone/v1
kind: Inventory
vcenters:
- server: vc1.example.com
  objects:
  - {path: /dc1, type: Datacenter}
  - {path: /dc1/datastore/east-1, type: Datastore}
  - {path: /dc1/datastore/east-2, type: Datastore}
  - {path: /dc1/datastore/east-2-nvme, type: Datastore}
  - {path: /dc1/datastore/east-3, type: Datastore}
  - {path: /dc1/host/east-1, type: ClusterComputeResource}
  - {path: /dc1/host/east-2, type: ClusterComputeResource}
  - {path: /dc1/host/east-3, type: ClusterComputeResource}
  - {path: /dc1/network/vlan-20, type: Network}
  - {path: /dc1/vm/databases/orders, type: VirtualMachine}
  - {path: /dc1/vm/lab-4hh8s/lab-4hh8s-master-0, type: VirtualMachine}
  - {path: /dc1/vm/prod-x7k2p/prod-x7k2p-rhcos-fd-east-1, type: VirtualMachine, template: true}
  - {path: /dc1/vm/prod-x7k2p/prod-x7k2p-rhcos-fd-east-2, type: VirtualMachine, template: true}
  - {path: /dc1/vm/prod-x7k2p/prod-x7k2p-rhcos-fd-east-3, type: VirtualMachine, template: true}
  categories:
  - {name: openshift-lab-4hh8s, cardinality: SINGLE}
  - {name: openshift-prod-x7k2p, cardinality: SINGLE}
  - {name: openshift-region, cardinality: SINGLE}
  - {name: openshift-zone, cardinality: SINGLE}
  tags:
  - name: lab-4hh8s
    category: openshift-lab-4hh8s
    attached:
    - /dc1/vm/databases/orders # another team's
    - /dc1/vm/lab-4hh8s
    - /dc1/vm/lab-4hh8s/lab-4hh8s-master-0
  - name: prod-x7k2p
    category: openshift-prod-x7k2p
    attached:
    - /dc1/vm/prod-x7k2p
    - /dc1/vm/prod-x7k2p/prod-x7k2p-rhcos-fd-east-1
    - /dc1/vm/prod-x7k2p/prod-x7k2p-rhcos-fd-east-2
    - /dc1/vm/prod-x7k2p/prod-x7k2p-rhcos-fd-east-3
  - {name: east, category: openshift-region, attached: [/dc1]}
  - {name: east-1, category: openshift-zone, attached: [/dc1/host/east-1]}
  - {name: east-2, category: openshift-zone, attached: [/dc1/host/east-2]}
  - {name: east-3, category: openshift-zone, attached: [/dc1/host/east-3]}
