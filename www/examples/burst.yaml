# Each server hosts ten rooms, yet takes only one
# request from each batch that arrives together.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata:
  name: room
spec:
  selectors:
  - gameServerState: Allocated
    counters:
      rooms: {minAvailable: 1}
  - gameServerState: Ready
  counters:
    rooms: {action: Increment, amount: 1}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  requests: 12
  batchSize: 6
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: rooms-a
  labels: {game: rooms}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
  counters:
    rooms: {count: 2, capacity: 10}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: rooms-b
  labels: {game: rooms}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-1
  counters:
    rooms: {count: 0, capacity: 10}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: rooms-c
  labels: {game: rooms}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-2
  counters:
    rooms: {count: 0, capacity: 10}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: rooms-d
  labels: {game: rooms}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-2
  counters:
    rooms: {count: 0, capacity: 10}
