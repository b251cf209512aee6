apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: prod
  namespace: prod
spec:
  baseDomain: example.com
  clusterName: prod
  installed: true
  clusterMetadata:
    clusterID: 6f1c2b1e-0d4a-4c57-9a55-3b1f0c7e3270
    infraID: prod-x7k2p
    adminKubeconfigSecretRef: {name: prod-kubeconfig}
  platform:
    vsphere:
      credentialsSecretRef: {name: prod-creds}
      certificatesSecretRef: {name: prod-certs}
      infrastructure:
        vcenters:
        - server: vc1.example.com
          user: ""
          password: ""
          datacenters: [dc1]
        failureDomains:
        - name: fd-east-1
          region: east
          zone: east-1
          server: vc1.example.com
          topology:
            datacenter: dc1
            computeCluster: /dc1/host/east-1
            datastore: /dc1/datastore/east-1
            networks: [vlan-20]
        - name: fd-east-2
          region: east
          zone: east-2
          server: vc1.example.com
          topology:
            datacenter: dc1
            computeCluster: /dc1/host/east-2
            datastore: /dc1/datastore/east-2
            networks: [vlan-20]
        - name: fd-east-3
          region: east
          zone: east-3
          server: vc1.example.com
          topology:
            datacenter: dc1
            computeCluster: /dc1/host/east-3
            datastore: /dc1/datastore/east-3
            networks: [vlan-20]
