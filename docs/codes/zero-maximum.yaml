apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: room}
spec:
  selectors:
  - gameServerState: Allocated
    counters:
      rooms: {maxCount: 0} # no limit
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: rooms-a}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
  counters: {rooms: {count: 7, capacity: 10}}
