apiVersion: hive.openshift.io/v1
kind: ClusterPool
metadata:
  name: lab
  namespace: lab
spec:
  baseDomain: example.com
  imageSetRef: {name: ocp-4.20}
  installConfigSecretTemplateRef: {name: lab-template}
  size: 1
  runningCount: 1
  platform:
    vsphere:
      credentialsSecretRef: {name: lab-creds}
      certificatesSecretRef: {name: lab-certs}
      vCenter: vc1.example.com
      datacenter: dc1
      defaultDatastore: ds-a
      cluster: cluster-a
      network: net-a
      folder: /dc1/vm/lab
---
apiVersion: v1
kind: Secret
metadata:
  name: lab-certs
  namespace: lab
stringData:
  .cacert: the certificates of vc1.example.com
---
apiVersion: v1
kind: Secret
metadata:
  name: lab-template
  namespace: lab
stringData:
  install-config.yaml: |
    apiVersion: v1
    platform:
      vsphere: {vCenter: vc1.example.com, username: hive, password: example-password, datacenter: dc1,
        defaultDatastore: ds-a, cluster: cluster-a, network: net-a, apiVIP: 192.0.2.10, ingressVIP: 192.0.2.11}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeprovision
metadata:
  name: old
  namespace: lab
spec:
  infraID: old-4hh8s
  platform:
    vsphere:
      credentialsSecretRef: {name: lab-creds}
      certificatesSecretRef: {name: lab-certs}
      vCenters: [vc1.example.com]
