apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 1
  scheduling: Distributed # deletes the oldest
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
status: {state: Ready, nodeName: node-1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-b
  labels: {agones.dev/fleet: arena}
  creationTimestamp: "2026-01-01T11:00:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Scheduled, nodeName: node-1}
