apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: primary}
spec:
  priority: 1
  weight: 100
  connectionInfo: {namespace: games}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: backup}
spec:
  priority: 2
  weight: 100
  connectionInfo: # no clusterName
    namespace: games
    allocationEndpoints: [backup.example.com]
    secretName: backup-client
