apiVersion: v1
kind: Secret
metadata:
  name: allocator-client
data:
  tls.crt: ""
  tls.key: ""
