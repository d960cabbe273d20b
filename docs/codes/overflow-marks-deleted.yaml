apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 0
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
  deletionTimestamp: "2026-01-01T10:00:00Z" # takes the only mark
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: arena-b, labels: {agones.dev/fleet: arena}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
