apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 75
  connectionInfo: {clusterName: eu, namespace: games}
  weight: 25 # this one wins
