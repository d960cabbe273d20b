apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: web
    image: nginx
    resources: {requests: {cpu: 64}}
---
apiVersion: v1
kind: Node
metadata: {name: node-1} # no status.allocatable
