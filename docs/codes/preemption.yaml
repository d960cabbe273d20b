apiVersion: v1
kind: Pod
metadata: {name: batch}
spec:
  nodeName: node-1
  containers:
  - name: batch
    image: busybox
    resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: dns}
spec:
  replicas: 1
  selector: {matchLabels: {app: dns}}
  template:
    metadata: {labels: {app: dns}}
    spec:
      priorityClassName: system-cluster-critical
      containers:
      - name: dns
        image: nginx
        resources: {requests: {cpu: 4}}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
