apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata:
  name: {{ .Release.Name }}-worker
spec:
  clusterDeploymentRef:
    name: {{ .Release.Name }}
  name: worker
  replicas: {{ .Values.workers }}
  platform:
    vsphere:
      cpus: 8
      coresPerSocket: 2
      memoryMB: 32768
      osDisk: {diskSizeGB: 120}
