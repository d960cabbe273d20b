apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 200
  strategy: {type: Recreate} # no Ready server for 20 s
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    rollout: {at: 12m}
    arrivals: [{at: 0s, perMinute: 12}]
