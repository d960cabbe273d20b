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
  selectors: [{matchLabels: {agones.dev/fleet: arena}}]
---
apiVersion: allocsim/v1
kind: Forecast
metadata: {name: launch}
csv: |
  time,players
  2027-01-15 18:00,200
  2027-01-15 18:10,lots
  2027-01-15 18:20,400
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    loads:
    - {request: join, csv: {file: launch, column: players, unit: players, playersPerRequest: 10}}
