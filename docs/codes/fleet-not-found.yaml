apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arenas # the Fleet is arena
  policy:
    type: Buffer
    buffer: {bufferSize: 10, maxReplicas: 100}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 10
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
