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
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: default}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: us}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: us, namespace: default}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    arrivals: [{at: 0s, perMinute: 5}]
    duration: 30m
    match: 10m
    outages: [{cluster: eu, at: 25m}] # us is still filling at 30m
