apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: europe}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: europe, namespace: games}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  clusters:
    eurpoe: {availability: 0} # no such cluster
