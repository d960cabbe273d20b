apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Counter
    counter: {key: rooms, bufferSize: 5, maxCapacity: 1000} # arena-a has 9 free
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      counters: {rooms: {count: 0, capacity: 10}}
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: arena-a, labels: {agones.dev/fleet: arena}}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-1
  counters: {rooms: {count: 1, capacity: 10}}
