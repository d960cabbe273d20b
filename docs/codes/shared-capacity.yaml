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
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: duel}
spec:
  replicas: 100
  template:
    spec:
      template:
        spec:
          containers: [{name: game, image: "example.com/duel:1"}]
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: default}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  clusters:
    eu: {capacity: 150} # the two Fleets have 200
  timeline:
    arrivals: [{at: 0s, perMinute: 5}]
