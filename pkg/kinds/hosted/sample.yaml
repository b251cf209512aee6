apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: demo
  namespace: clusters
spec:
  labels: {team: storage}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: csi-controller
  namespace: clusters-demo
spec:
  selector:
    matchLabels: {app: csi}
  template:
    metadata:
      labels: {app: csi, tier: control}
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec: {}
status:
  controlPlaneTopology: External
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: virt-operator
  namespace: virt
spec:
  selector:
    matchLabels: {app: virt}
  template:
    metadata:
      labels: {app: virt}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    node-role.kubernetes.io/worker: ""
