# Two Fleets of one size. Packed fills one node after
# another, and Distributed takes the emptiest. In one
# namespace, the Packed pods would attract the others.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: packed
  namespace: duels
spec:
  replicas: 12
  scheduling: Packed
  template:
    spec:
      ports:
      - {name: game, containerPort: 7654}
      template:
        spec:
          containers:
          - name: game
            image: example.com/packed:1
            resources:
              requests: {cpu: 400m, memory: 1Gi}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: distributed
  namespace: raids
spec:
  replicas: 12
  scheduling: Distributed
  template:
    spec:
      ports:
      - {name: game, containerPort: 7654}
      template:
        spec:
          containers:
          - name: game
            image: example.com/distributed:1
            resources:
              requests: {cpu: 400m, memory: 1Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a1
  labels:
    kubernetes.io/hostname: node-a1
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a2
  labels:
    kubernetes.io/hostname: node-a2
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b1
  labels:
    kubernetes.io/hostname: node-b1
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b2
  labels:
    kubernetes.io/hostname: node-b2
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c1
  labels:
    kubernetes.io/hostname: node-c1
    topology.kubernetes.io/zone: zone-c
status:
  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c2
  labels:
    kubernetes.io/hostname: node-c2
    topology.kubernetes.io/zone: zone-c
status:
  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
