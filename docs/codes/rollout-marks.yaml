apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 5
  allocationOverflow: {labels: {phase: draining}} # every old server at once
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    duration: 15m
    arrivals: [{at: 0s, perMinute: 1}, {at: 5m, perMinute: 0}]
    rollout: {at: 6m}
