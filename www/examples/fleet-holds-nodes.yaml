# A game server is never safe to evict unless its Fleet
# says so, and Agones' chart installs a budget for that.
apiVersion: allocsim/v1
kind: Scenario
spec:
  nodes:
    upgrade:
      maxSurge: 1
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  replicas: 8
  template:
    spec:
      eviction:
        safe: Never
      ports:
      - {name: game, containerPort: 7654}
      template:
        spec:
          containers:
          - name: arena
            image: example.com/arena:1
            resources:
              requests: {cpu: 1200m, memory: 2Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: agones-gameserver-safe-to-evict-false
spec:
  maxUnavailable: 0%
  selector:
    matchLabels: {agones.dev/safe-to-evict: "false"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a1
  labels:
    kubernetes.io/hostname: node-a1
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b1
  labels:
    kubernetes.io/hostname: node-b1
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c1
  labels:
    kubernetes.io/hostname: node-c1
    topology.kubernetes.io/zone: zone-c
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
