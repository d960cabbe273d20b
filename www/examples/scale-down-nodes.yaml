# All four nodes are nearly empty, yet an autoscaler
# cannot remove those that hold billing or cache.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: billing
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: billing}
---
apiVersion: v1
kind: Pod
metadata:
  name: billing-0
  labels: {app: billing}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: billing, controller: true}
spec:
  nodeName: node-4
  containers:
  - name: billing
    image: example.com/billing:1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-0
  labels: {app: cache}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: cache, controller: true}
spec:
  nodeName: node-2
  volumes:
  - {name: scratch, emptyDir: {}}
  containers:
  - name: cache
    image: example.com/cache:1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-0
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}
spec:
  nodeName: node-1
  containers:
  - name: web
    image: example.com/web:1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}
spec:
  nodeName: node-3
  containers:
  - name: web
    image: example.com/web:1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-2
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}
spec:
  nodeName: node-4
  containers:
  - name: web
    image: example.com/web:1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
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
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels:
    kubernetes.io/hostname: node-3
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels:
    kubernetes.io/hostname: node-4
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
