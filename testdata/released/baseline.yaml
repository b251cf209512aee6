version: 1
findings:
- id: 051a0fd3a5284669
  note: install-config-deprecated InstallConfig edge/edge platform.vsphere.vCenter
- id: 143dd4086fb9cd7a
  note: "pool-zone-undefined MachinePool prod/prod-worker spec.platform.vsphere.zones[fd-east3]"
- id: 59c8a4e27b5833c1
  note: wrong-type MachineSet openshift-machine-api/prod-x7k2p-infra spec.template.spec.providerSpec.value.memoryMiB
