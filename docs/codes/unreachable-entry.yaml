apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Chain
    chain:
    - id: everyday
      type: Buffer
      buffer: {bufferSize: 10, maxReplicas: 500}
    - id: tournament # never reached
      type: Schedule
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
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
