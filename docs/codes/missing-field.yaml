apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec: # no weight
  priority: 1
  connectionInfo: {clusterName: eu, namespace: games}
