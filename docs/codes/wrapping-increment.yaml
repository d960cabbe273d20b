apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: room}
spec:
  counters:
    rooms: {action: Increment, amount: 9223372036854775807} # meant to fill it
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: rooms-a}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-1
  counters: {rooms: {count: 1, capacity: 10}}
