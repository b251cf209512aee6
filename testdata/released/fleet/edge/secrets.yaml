apiVersion: v1
kind: Secret
metadata:
  name: edge-creds
  namespace: edge
stringData:
  username: hive@vsphere.local
  password: example-password
---
apiVersion: v1
kind: Secret
metadata:
  name: edge-certs
  namespace: edge
stringData:
  .cacert: the certificates of vc1.example.com
