apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
    weight: 100 # indented too far
  connectionInfo: {clusterName: eu, namespace: games}
