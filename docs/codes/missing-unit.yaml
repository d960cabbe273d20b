apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 20
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    duration: 30 # seconds, not minutes
    arrivals: [{at: 0s, perMinute: 10}]
