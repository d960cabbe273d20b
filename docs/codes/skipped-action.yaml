apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: room}
spec:
  counters:
    room: {action: Increment, amount: 1} # the counter is called rooms
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: rooms-a}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-1
  counters: {rooms: {count: 0, capacity: 10}}
