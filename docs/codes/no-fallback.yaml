apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Schedule # nothing scales it down afterwards
    schedule:
      activePeriod: {startCron: 0 19 * * fri, duration: 2h}
      policy:
        type: Buffer
        buffer: {bufferSize: 100, maxReplicas: 500}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 100
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
