apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: games}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  trials: 50000000 # at most 10,000,000
