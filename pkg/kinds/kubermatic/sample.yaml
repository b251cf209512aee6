apiVersion: cluster.k8s.io/v1alpha1
kind: MachineDeployment
metadata:
  name: workers
  namespace: kube-system
spec:
  replicas: 1
  selector:
    matchLabels: {pool: workers}
  template:
    metadata:
      labels: {pool: workers}
    spec:
      versions: {kubelet: 1.33.4}
      providerSpec:
        value:
          cloudProvider: vsphere
          operatingSystem: ubuntu
          cloudProviderSpec:
            vsphereURL: https://vc1.example.com
            password:
              secretKeyRef: {namespace: kube-system, name: vsphere, key: password}
            datacenter: dc1
            folder: /dc1/vm/k8s
            datastore: ds-a
            templateVMName: ubuntu
            networks: [net-a]
            cpus: 4
            memoryMB: 8192
            tags:
            - {name: prod, categoryID: env}
