apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1500
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  nodes:
    add: [{like: node-1, count: 999}] # 1,000 nodes × 1,500 replicas
