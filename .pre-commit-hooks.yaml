- id: vzone
  name: vzone lint
  description: Finds vSphere manifests that will be rejected or will fail
  language: golang
  entry: kubectl-vzone lint
  # Rules check references between files, so the whole repository is read whenever a manifest changes.
  pass_filenames: false
  types_or: [yaml, json]
