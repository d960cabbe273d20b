# Seven servers, and four replicas. Packed empties
# the least used nodes. Try Distributed.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  replicas: 4
  scheduling: Packed
  template:
    spec:
      template:
        spec:
          containers:
          - {name: game, image: example.com/arena:2}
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
  creationTimestamp: "2026-01-01T10:01:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-c
  labels: {agones.dev/fleet: arena}
  creationTimestamp: "2026-01-01T10:02:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-d
  labels: {agones.dev/fleet: arena}
  creationTimestamp: "2026-01-01T10:03:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-e
  labels: {agones.dev/fleet: arena}
  creationTimestamp: "2026-01-01T10:04:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-2}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-f
  labels: {agones.dev/fleet: arena}
  creationTimestamp: "2026-01-01T10:05:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-2}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-g
  labels: {agones.dev/fleet: arena}
  creationTimestamp: "2026-01-01T10:06:00Z"
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-3}
