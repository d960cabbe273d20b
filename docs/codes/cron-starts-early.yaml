apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Chain
    chain:
    - id: tournament
      type: Schedule
      schedule:
        activePeriod: {startCron: 0 19 * * fri, duration: 2h} # active from 18:58:31
        policy:
          type: Buffer
          buffer: {bufferSize: 100, maxReplicas: 500}
    - id: everyday
      type: Buffer
      buffer: {bufferSize: 10, maxReplicas: 500}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline: {start: 2026-03-06T18:59:00Z}
