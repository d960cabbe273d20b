apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 2
  scheduling: Distributed
  template:
    spec:
      ports: [{name: game, containerPort: 7654}]
      template:
        spec:
          containers: [{name: game, image: game}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata:
  name: lobby-x7k2p
  annotations: {autopilot.gke.io/primary-container: game}
spec:
  nodeName: node-1
  containers: [{name: game, image: game}]
