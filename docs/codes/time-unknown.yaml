apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      template:
        spec:
          containers: [{name: game, image: "example.com/arena:1"}]
---
# Only in the crate, when it is given no time.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Chain
    chain:
    - id: evening
      type: Schedule
      schedule:
        activePeriod: {startCron: "0 18 * * *", duration: 4h}
        policy: {type: Buffer, buffer: {bufferSize: 50, maxReplicas: 500}}
    - id: day
      type: Buffer
      buffer: {bufferSize: 5, maxReplicas: 500}
