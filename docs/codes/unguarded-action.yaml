apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: room}
spec:
  selectors:
  - gameServerState: Allocated # no minAvailable
  counters:
    rooms: {action: Increment, amount: 1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: rooms-a}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
  counters: {rooms: {count: 9, capacity: 10}}
