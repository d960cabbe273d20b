apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Counter
    counter: {key: room, bufferSize: 20, maxCapacity: 1000} # the counter is called rooms
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      counters: {rooms: {count: 0, capacity: 10}}
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
