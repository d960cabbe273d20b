apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Counter
    counter: {key: rooms, bufferSize: 20%, minCapacity: 10, maxCapacity: 1000}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      counters: {rooms: {count: 0, capacity: 10}}
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
status:
  replicas: 20
  allocatedReplicas: 20
  counters:
    rooms: {count: 0, capacity: 200, allocatedCount: 0, allocatedCapacity: 200} # none counted
