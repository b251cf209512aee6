apiVersion: vzone/v1
kind: Inventory
vcenters:
- server: vc1.example.com
  objects:
  - {path: /dc1, type: Datacenter}
  - {path: /dc1/vm/k8s/workers-6d9f7b5c48-x2k9p, type: VirtualMachine}
  - {path: /dc1/vm/databases/orders, type: VirtualMachine}
  - {path: /dc1/vm/tidy-a1b2c/tidy-a1b2c-master-0, type: VirtualMachine}
  - {path: /dc1/vm/stuck-g5h6i/load-test, type: VirtualMachine}
  categories:
  - {name: env, cardinality: SINGLE}
  - {name: storage-tier, cardinality: SINGLE, associableTypes: [Datastore]}
  - {name: openshift-tidy-a1b2c, cardinality: SINGLE}
  - {name: openshift-shared-d3e4f, cardinality: SINGLE}
  - {name: openshift-stuck-g5h6i, cardinality: SINGLE}
  - {name: openshift-extra-j7k8l, cardinality: SINGLE}
  - {name: openshift-twin-m9n0p, cardinality: SINGLE}
  tags:
  - {name: prod, category: env, attached: [/dc1/vm/k8s/workers-6d9f7b5c48-x2k9p, /dc1/vm/databases/orders]}
  - {name: staging, category: env}
  - {name: twin-m9n0p, category: env}
  - {name: gold, category: storage-tier}
  - {name: tidy-a1b2c, category: openshift-tidy-a1b2c, attached: [/dc1/vm/tidy-a1b2c, /dc1/vm/tidy-a1b2c/tidy-a1b2c-master-0]}
  - {name: shared-d3e4f, category: openshift-shared-d3e4f, attached: [/dc1/vm/databases/orders]}
  - {name: stuck-g5h6i, category: openshift-stuck-g5h6i, attached: [/dc1/vm/stuck-g5h6i]}
  - {name: extra-j7k8l, category: openshift-extra-j7k8l}
  - {name: keep, category: openshift-extra-j7k8l, attached: [/dc1/vm/databases/orders]}
  - {name: twin-m9n0p, category: openshift-twin-m9n0p}
