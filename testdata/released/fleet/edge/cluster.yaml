apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: edge
  namespace: edge
spec:
  baseDomain: example.com
  clusterName: edge
  provisioning:
    installConfigSecretRef: {name: edge-install-config}
    imageSetRef: {name: ocp-4.20}
  platform:
    vsphere:
      credentialsSecretRef: {name: edge-creds}
      certificatesSecretRef: {name: edge-certs}
      vCenter: vc1.example.com # the shape from before failure domains
      datacenter: dc1
      cluster: east-1
      defaultDatastore: east-1
      network: vlan-20
