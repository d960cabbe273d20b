apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: # no secretName
    clusterName: eu
    namespace: games
    allocationEndpoints: [eu.example.com]
