apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 200
  template:
    spec:
      template:
        spec:
          activeDeadlineSeconds: 600
          containers: [{name: game, image: "example.com/arena:1"}]
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    match: 25m
    arrivals: [{at: 0s, perMinute: 5}]
