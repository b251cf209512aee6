version: 1
paths: [fleet]
exclude: ["*.draft.yaml"]
rules:
  flat-shape: off
  doubtful-value: error
  unknown-field: warning
  vcenter-not-in-inventory: info
crds: [crds]
inventory: inventory.yaml
baseline: baseline.yaml
strictCoverage: true
machineControllerVersion: v1.55.0
