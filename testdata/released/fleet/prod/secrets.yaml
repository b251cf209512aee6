apiVersion: v1
kind: Secret
metadata:
  name: prod-creds
  namespace: prod
stringData:
  username: hive@vsphere.local
  password: example-password
---
apiVersion: v1
kind: Secret
metadata:
  name: prod-certs
  namespace: prod
stringData:
  .cacert: the certificates of vc1.example.com
