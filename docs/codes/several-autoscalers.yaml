apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: everyday}
spec:
  fleetName: arena
  policy:
    type: Buffer
    buffer: {bufferSize: 10, maxReplicas: 100}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: weekend}
spec:
  fleetName: arena # has an autoscaler already
  policy:
    type: Buffer
    buffer: {bufferSize: 50, maxReplicas: 500}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
