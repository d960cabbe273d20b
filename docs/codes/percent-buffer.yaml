apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Buffer
    buffer:
      bufferSize: 50% # of the result, so as many as are Allocated
      minReplicas: 2
      maxReplicas: 500
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
status: {replicas: 120, readyReplicas: 20, allocatedReplicas: 100}
