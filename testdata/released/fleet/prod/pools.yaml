apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata:
  name: prod-worker
  namespace: prod
spec:
  clusterDeploymentRef: {name: prod}
  name: worker
  replicas: 6
  platform:
    vsphere:
      cpus: 8
      coresPerSocket: 4
      memoryMB: 32768
      osDisk: {diskSizeGB: 120}
      zones:
      - fd-east-1
      - fd-east-2
      - fd-east3
