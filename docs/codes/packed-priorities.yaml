apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: room}
spec:
  scheduling: Packed
  priorities:
  - {type: Counter, key: rooms, order: Ascending} # only breaks ties
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: rooms-a}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-1
  counters: {rooms: {count: 0, capacity: 10}}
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
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: rooms-c}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-2
  counters: {rooms: {count: 0, capacity: 4}}
