apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 050 # read as 40
  connectionInfo: {clusterName: eu, namespace: games}
