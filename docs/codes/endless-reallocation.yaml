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
  - {gameServerState: Allocated, matchLabels: {agones.dev/fleet: arena}} # however full
  - {matchLabels: {agones.dev/fleet: arena}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    loads:
    - {request: join, arrivals: [{at: 0s, perMinute: 5}]}
