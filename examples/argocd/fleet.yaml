apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: fleet
  namespace: argocd
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: https://git.example.com/platform/fleet.git
      revision: HEAD
      files:
      - path: clusters/*/values.yaml
  template:
    metadata:
      name: '{{ .path.basename }}'
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform/fleet.git
        path: chart
        helm:
          valueFiles: ['/{{ .path.path }}/values.yaml']
      destination:
        name: in-cluster
        namespace: '{{ .path.basename }}'
