apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 100
  template:
    spec:
      counters: {rooms: {capacity: 4}}
      template:
        spec:
          containers: [{name: game, image: "example.com/arena:1"}]
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: casual}
spec:
  selectors: [{gameServerState: Allocated}, {}]
  counters: {rooms: {action: Increment, amount: 1}}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: ranked}
spec:
  selectors: [{}] # a server of its own
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    loads:
    - {request: casual, arrivals: [{at: 0s, perMinute: 5}]}
    - {request: ranked, arrivals: [{at: 0s, perMinute: 5}]}
