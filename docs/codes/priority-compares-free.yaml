apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: room}
spec:
  selectors:
  - gameServerState: Allocated
  priorities:
  - {type: Counter, key: rooms, order: Ascending} # picks small, though large counts more
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: small}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
  counters: {rooms: {count: 3, capacity: 4}}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: large}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
  counters: {rooms: {count: 5, capacity: 20}}
