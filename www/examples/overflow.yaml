# Allocated servers outlive a scale-down. Agones
# labels the surplus, so that they can wind down.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  replicas: 3
  allocationOverflow:
    labels: {phase: draining}
  template:
    metadata:
      labels: {phase: open}
    spec:
      template:
        spec:
          containers:
          - {name: game, image: example.com/arena:2}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata:
  name: join
spec:
  selectors:
  - gameServerState: Allocated
    matchLabels: {phase: open}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-a
  labels: {agones.dev/fleet: arena, phase: open}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-b
  labels: {agones.dev/fleet: arena, phase: open}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-c
  labels: {agones.dev/fleet: arena, phase: open}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-d
  labels: {agones.dev/fleet: arena, phase: open}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-e
  labels: {agones.dev/fleet: arena, phase: open}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-2
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-f
  labels: {agones.dev/fleet: arena, phase: open}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-2
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-g
  labels: {agones.dev/fleet: arena, phase: draining}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-3
