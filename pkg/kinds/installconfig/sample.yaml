apiVersion: v1
baseDomain: example.com
metadata:
  name: prod
controlPlane:
  name: master
  replicas: 3
compute:
- name: worker
  replicas: 2
  platform:
    vsphere:
      cpus: 8
      zones: [fd-a, fd-b]
networking:
  networkType: OVNKubernetes
  machineNetwork:
  - cidr: 192.0.2.0/24
platform:
  vsphere:
    apiVIPs: [192.0.2.10]
    ingressVIPs: [192.0.2.11]
    vcenters:
    - server: vc1.example.com
      user: installer@vsphere.local
      password: example-password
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
    - name: fd-c
      region: east
      zone: east-c
      server: vc1.example.com
      topology:
        datacenter: dc1
        computeCluster: /dc1/host/cluster-c
        datastore: /dc1/datastore/ds-c
        networks: [net-a]
pullSecret: '{"auths": {"registry.example.com": {"auth": "ZXhhbXBsZQ=="}}}'
