apiVersion: v1
kind: Secret
metadata:
  name: edge-install-config
  namespace: edge
stringData:
  install-config.yaml: |
    apiVersion: v1
    baseDomain: example.com
    metadata:
      name: edge
    networking:
      machineNetwork:
      - cidr: 192.0.2.0/24
    platform:
      vsphere:
        apiVIPs: [192.0.2.10]
        ingressVIPs: [192.0.2.11]
        vCenter: vc1.example.com
        username: hive@vsphere.local
        password: example-password
        datacenter: dc1
        cluster: east-1
        defaultDatastore: east-1
        network: vlan-20
