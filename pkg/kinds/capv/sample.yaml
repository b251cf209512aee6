apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  name: edge-workers
  namespace: edge
spec:
  template:
    spec:
      server: vc1.example.com
      datacenter: dc1
      template: ubuntu
      cloneMode: fullClone
      numCPUs: 4
      memoryMiB: 8192
      diskGiB: 40
      network:
        devices:
        - {networkName: net-a, dhcp4: true}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereCluster
metadata:
  name: edge
  namespace: edge
spec:
  server: vc1.example.com
  failureDomainSelector:
    matchLabels: {site: east}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereDeploymentZone
metadata:
  name: zone-a
  labels: {site: east}
spec:
  failureDomain: fd-a
  server: vc1.example.com
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereFailureDomain
metadata:
  name: fd-a
spec:
  region: {name: east, type: Datacenter, tagCategory: openshift-region}
  zone: {name: east-a, type: ComputeCluster, tagCategory: openshift-zone}
  topology:
    datacenter: dc1
    computeCluster: cluster-a
    datastore: ds-a
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: edge-workers
  namespace: edge
spec:
  clusterName: edge
  replicas: 2
  template:
    spec:
      failureDomain: zone-a
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: edge-workers}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachine
metadata:
  name: edge-bastion
  namespace: edge
spec:
  template: ubuntu
  network:
    devices:
    - {networkName: net-a, ipAddrs: [192.0.2.21/24]}
