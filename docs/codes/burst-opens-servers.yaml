apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: room}
spec:
  selectors:
  - gameServerState: Allocated
    counters: {rooms: {minAvailable: 1}}
  - gameServerState: Ready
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
  counters: {rooms: {count: 2, capacity: 10}}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: rooms-b}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-1
  counters: {rooms: {count: 0, capacity: 10}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  requests: 2
  batchSize: 2 # both arrive together
