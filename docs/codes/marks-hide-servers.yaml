apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 20
  allocationOverflow: {labels: {open: "no"}}
  template:
    metadata: {labels: {open: "yes"}}
    spec:
      counters: {rooms: {capacity: 10}}
      template:
        spec:
          containers: [{name: game, image: "example.com/arena:1"}]
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: join}
spec:
  selectors:
  - gameServerState: Allocated
    matchLabels: {open: "yes"} # which the mark overwrites
    counters: {rooms: {minAvailable: 1}}
  - matchLabels: {open: "yes"}
  counters: {rooms: {action: Increment, amount: 1}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    arrivals: [{at: 0s, perMinute: 5}]
    rollout: {at: 10m}
