apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 1
  scheduling: Distributed # marks by age
  allocationOverflow: {labels: {phase: draining}}
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-a
  labels: {agones.dev/fleet: arena}
  creationTimestamp: "2026-01-01T10:00:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-b
  labels: {agones.dev/fleet: arena}
  creationTimestamp: "2026-01-01T11:00:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-2}
