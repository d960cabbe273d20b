# The change: a new image that needs more CPU.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  replicas: 3
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
      - name: checkout
        image: example.com/checkout:2
        resources:
          requests: {cpu: 1500m}
---
# The cluster, as an export has it.
# A uid marks each object as live.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  uid: checkout
spec:
  replicas: 3
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
      - name: checkout
        image: example.com/checkout:1
        resources:
          requests: {cpu: 800m}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a1
  uid: node-a1
  labels:
    kubernetes.io/hostname: node-a1
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: 2, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b1
  uid: node-b1
  labels:
    kubernetes.io/hostname: node-b1
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: 2, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c1
  uid: node-c1
  labels:
    kubernetes.io/hostname: node-c1
    topology.kubernetes.io/zone: zone-c
status:
  allocatable: {cpu: 3, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Pod
metadata:
  name: checkout-6d4b9-x7k2p
  uid: x7k2p
  labels: {app: checkout, pod-template-hash: 6d4b9}
  ownerReferences: [{kind: ReplicaSet, name: checkout-6d4b9, controller: true}]
spec:
  nodeName: node-a1
  containers:
  - {name: checkout, image: "example.com/checkout:1", resources: {requests: {cpu: 800m}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: checkout-6d4b9-m4q8z
  uid: m4q8z
  labels: {app: checkout, pod-template-hash: 6d4b9}
  ownerReferences: [{kind: ReplicaSet, name: checkout-6d4b9, controller: true}]
spec:
  nodeName: node-b1
  containers:
  - {name: checkout, image: "example.com/checkout:1", resources: {requests: {cpu: 800m}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: checkout-6d4b9-t2w9h
  uid: t2w9h
  labels: {app: checkout, pod-template-hash: 6d4b9}
  ownerReferences: [{kind: ReplicaSet, name: checkout-6d4b9, controller: true}]
spec:
  nodeName: node-c1
  containers:
  - {name: checkout, image: "example.com/checkout:1", resources: {requests: {cpu: 800m}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: search-7f8c5-r5n6c
  uid: r5n6c
  labels: {app: search, pod-template-hash: 7f8c5}
  ownerReferences: [{kind: ReplicaSet, name: search-7f8c5, controller: true}]
spec:
  nodeName: node-c1
  containers:
  - {name: search, image: "example.com/search:1", resources: {requests: {cpu: 250m}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: search-7f8c5-w3j7d
  uid: w3j7d
  labels: {app: search, pod-template-hash: 7f8c5}
  ownerReferences: [{kind: ReplicaSet, name: search-7f8c5, controller: true}]
spec:
  nodeName: node-c1
  containers:
  - {name: search, image: "example.com/search:1", resources: {requests: {cpu: 250m}}}
