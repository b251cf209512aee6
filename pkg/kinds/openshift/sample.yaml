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
          network:
            devices:
            - networkName: net-a
          workspace:
            server: vc1.example.com
            datacenter: dc1
            datastore: /dc1/datastore/ds-a
            folder: /dc1/vm/prod-x7k2p
            resourcePool: /dc1/host/cluster-a/Resources
---
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
spec:
  state: Active
  selector:
    matchLabels: {machine.openshift.io/cluster-api-machine-role: master}
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      failureDomains:
        platform: VSphere
        vsphere: [{name: fd-a}, {name: fd-b}, {name: fd-c}]
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: prod-x7k2p
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      spec:
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1beta1
            kind: VSphereMachineProviderSpec
            numCPUs: 8
            memoryMiB: 32768
            diskGiB: 120
            workspace: {}
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec:
  platformSpec:
    type: VSphere
    vsphere:
      ingressIPs: [192.0.2.11]
      vcenters:
      - {server: vc1.example.com, datacenters: [dc1]}
      failureDomains:
      - name: fd-a
        region: east
        zone: east-a
        server: vc1.example.com
        topology: {datacenter: dc1, computeCluster: /dc1/host/cluster-a, datastore: /dc1/datastore/ds-a, networks: [net-a]}
      - name: fd-b
        region: east
        zone: east-b
        server: vc1.example.com
        topology: {datacenter: dc1, computeCluster: /dc1/host/cluster-b, datastore: /dc1/datastore/ds-b, networks: [net-a]}
      - name: fd-c
        region: east
        zone: east-c
        server: vc1.example.com
        topology: {datacenter: dc1, computeCluster: /dc1/host/cluster-c, datastore: /dc1/datastore/ds-c, networks: [net-a]}
---
apiVersion: config.openshift.io/v1
kind: Ingress
metadata:
  name: cluster
spec:
  domain: apps.prod.example.com
---
apiVersion: v1
kind: Secret
metadata:
  name: vsphere-cloud-credentials
  namespace: openshift-machine-api
stringData:
  vc1.example.com.username: machines
  vc1.example.com.password: example-password
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: prod-x7k2p-master-0
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: prod-x7k2p
    machine.openshift.io/cluster-api-machine-role: master
spec:
  lifecycleHooks: {}
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: VSphereMachineProviderSpec
      template: prod-x7k2p-rhcos
      numCPUs: 8
      memoryMiB: 32768
      diskGiB: 120
      network: {devices: [{networkName: net-a}]}
      workspace: {server: vc1.example.com, datacenter: dc1, datastore: /dc1/datastore/ds-c, resourcePool: /dc1/host/cluster-c/Resources}
