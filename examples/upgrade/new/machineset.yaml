apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: prod-x7k2p-infra
  namespace: openshift-machine-api
spec:
  replicas: 2
  selector:
    matchLabels: {set: infra}
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: prod-x7k2p
        set: infra
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: VSphereMachineProviderSpec
          template: prod-x7k2p-rhcos
          numCPUs: 4
          memoryMiB: 16384
          diskGiB: 120
          dataDisks:
          - {name: images, sizeGiB: 100}
          network:
            devices:
            - networkName: net-a
          workspace:
            server: vc1.example.com
            datacenter: dc1
            datastore: /dc1/datastore/ds-a
            folder: /dc1/vm/prod-x7k2p
            resourcePool: /dc1/host/cluster-a/Resources
