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
          memoryMiB: 16Gi
          diskGiB: 120
          network:
            devices:
            - networkName: vlan-20
          workspace:
            server: vc1.example.com
            datacenter: dc1
            datastore: /dc1/datastore/east-1
            folder: /dc1/vm/prod-x7k2p
            resourcePool: /dc1/host/east-1/Resources
