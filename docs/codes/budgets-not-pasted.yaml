apiVersion: allocsim/v1
kind: Scenario
spec:
  expect:
  - drainCompletes: {}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 2
  template:
    spec:
      ports:
      - {name: game, containerPort: 7654}
      template:
        spec:
          containers:
          - {name: arena, image: example.com/arena}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
