# The nodes are full of batch pods, and checkout has the
# higher priority. So it fits, at their cost.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      priorityClassName: critical
      containers:
      - name: checkout
        image: example.com/checkout:1
        resources:
          requests: {cpu: 3, memory: 1Gi}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: critical
value: 1000
---
apiVersion: v1
kind: Pod
metadata:
  name: batch-0
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: batch, uid: b1, controller: true}
spec:
  nodeName: node-1
  containers:
  - name: batch
    image: example.com/batch:1
    resources:
      requests: {cpu: 1}
status:
  startTime: 2026-01-01T00:00:00Z
---
apiVersion: v1
kind: Pod
metadata:
  name: batch-1
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: batch, uid: b1, controller: true}
spec:
  nodeName: node-1
  containers:
  - name: batch
    image: example.com/batch:1
    resources:
      requests: {cpu: 1}
status:
  startTime: 2026-01-01T01:00:00Z
---
apiVersion: v1
kind: Pod
metadata:
  name: batch-2
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: batch, uid: b1, controller: true}
spec:
  nodeName: node-2
  containers:
  - name: batch
    image: example.com/batch:1
    resources:
      requests: {cpu: 2}
status:
  startTime: 2026-01-01T02:00:00Z
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    kubernetes.io/hostname: node-1
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    kubernetes.io/hostname: node-2
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
