apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 100
  template:
    spec:
      template:
        spec:
          containers: [{name: game, image: "example.com/arena:1"}]
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: join}
spec:
  selectors:
  - matchLabels: {agones.dev/fleet: arnea} # no such Fleet
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    arrivals: [{at: 0s, perMinute: 5}]
