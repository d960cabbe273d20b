# 600 servers of two CPUs, on four nodes of 16.
# With its sidecar, an eighth does not fit a node.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  replicas: 600
  template:
    spec:
      ports:
      - {name: game, containerPort: 7654}
      template:
        spec:
          containers:
          - name: game
            image: example.com/arena:1
            resources:
              requests: {cpu: 2, memory: 4Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: gs-0
  labels:
    kubernetes.io/hostname: gs-0
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: gs-1
  labels:
    kubernetes.io/hostname: gs-1
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: gs-2
  labels:
    kubernetes.io/hostname: gs-2
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: gs-3
  labels:
    kubernetes.io/hostname: gs-3
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
