apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  weight: 75
  <<: {priority: 1, weight: 100} # overrides the 75
  connectionInfo: {clusterName: eu, namespace: games}
