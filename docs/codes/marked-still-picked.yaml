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
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: join}
spec:
  selectors:
  - gameServerState: Allocated
    matchLabels: {agones.dev/fleet: arena} # draining servers match too
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: arena-a, labels: {agones.dev/fleet: arena}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
