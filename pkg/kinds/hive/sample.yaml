apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: prod
  namespace: prod
spec:
  baseDomain: example.com
  clusterName: prod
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
        - name: fd-a
          region: east
          zone: east-a
          server: vc1.example.com
          topology:
            datacenter: dc1
            computeCluster: /dc1/host/cluster-a
            datastore: /dc1/datastore/ds-a
            networks: [net-a]
        - name: fd-b
          region: east
          zone: east-b
          server: vc1.example.com
          topology:
            datacenter: dc1
            computeCluster: /dc1/host/cluster-b
            datastore: /dc1/datastore/ds-b
            networks: [net-a]
  provisioning:
    installConfigSecretRef: {name: prod-install-config}
---
apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata:
  name: prod-worker
  namespace: prod
spec:
  clusterDeploymentRef: {name: prod}
  name: worker
  replicas: 4
  platform:
    vsphere:
      cpus: 8
      coresPerSocket: 4
      memoryMB: 16384
      osDisk: {diskSizeGB: 120}
      zones: [fd-a, fd-b]
---
apiVersion: v1
kind: Secret
metadata:
  name: prod-creds
  namespace: prod
stringData:
  vCenters: |
    - {vCenter: vc1.example.com, username: hive, password: example-password}
---
apiVersion: v1
kind: Secret
metadata:
  name: prod-install-config
  namespace: prod
stringData:
  install-config.yaml: |
    apiVersion: v1
    baseDomain: example.com
    metadata: {name: prod}
    platform:
      vsphere:
        apiVIPs: [192.0.2.10]
        ingressVIPs: [192.0.2.11]
        vcenters:
        - {server: vc1.example.com, user: hive, password: example-password, datacenters: [dc1]}
        failureDomains:
        - name: fd-a
          region: east
          zone: east-a
          server: vc1.example.com
          topology: {datacenter: dc1, computeCluster: /dc1/host/cluster-a, datastore: /dc1/datastore/ds-a, networks: [net-a]}
        - name: fd-b
          region: east
          zone: east-b
          server: vc1.example.com
          topology: {datacenter: dc1, computeCluster: /dc1/host/cluster-b, datastore: /dc1/datastore/ds-b, networks: [net-a]}
