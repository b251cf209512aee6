apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: lab
  namespace: lab
spec:
  baseDomain: example.com
  clusterName: lab
  installed: true
  clusterMetadata:
    clusterID: 6f1c2b1e-0d4a-4c57-9a55-3b1f0c7e3873
    infraID: lab-4hh8s
    adminKubeconfigSecretRef: {name: lab-kubeconfig}
  platform:
    vsphere:
      credentialsSecretRef: {name: lab-creds}
      certificatesSecretRef: {name: lab-certs}
      vCenter: vc1.example.com # the shape from before failure domains
      datacenter: dc1
      cluster: east-1
      defaultDatastore: east-1
      network: vlan-20
