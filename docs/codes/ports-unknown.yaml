apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 20
  template:
    spec:
      ports: [{name: game, containerPort: 7777, range: ranked}]
      template:
        spec:
          containers: [{name: game, image: "example.com/arena:1"}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
