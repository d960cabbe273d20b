apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 2 # 15 new servers are always starting
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Buffer
    buffer: {bufferSize: 60, maxReplicas: 2000}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    match: 30m
    random: false
    rollout: {at: 5m}
    arrivals: [{at: 0s, perMinute: 30}]
