apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: {{ .Release.Name }}
spec:
  baseDomain: example.com
  clusterName: {{ .Release.Name }}
  installed: true
  clusterMetadata:
    clusterID: {{ sha1sum .Values.infraID }}
    infraID: {{ required "infraID is not set" .Values.infraID }}
    adminKubeconfigSecretRef: {name: admin-kubeconfig}
  platform:
    vsphere:
      credentialsSecretRef: {name: vcenter-credentials}
      certificatesSecretRef: {name: vcenter-certificates}
      infrastructure:
        vcenters:
        - server: {{ .Values.server }}
          user: ""
          password: ""
          datacenters: [{{ .Values.datacenter }}]
        failureDomains:
        - name: east
          region: east
          zone: {{ .Values.computeCluster }}
          server: {{ .Values.server }}
          topology:
            datacenter: {{ .Values.datacenter }}
            computeCluster: /{{ .Values.datacenter }}/host/{{ .Values.computeCluster }}
            datastore: /{{ .Values.datacenter }}/datastore/{{ .Values.datastore }}
            networks: [vlan-20]
