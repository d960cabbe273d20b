apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: primary}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: primary, namespace: games}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: standby}
spec:
  priority: 2
  weight: 0 # never drawn
  connectionInfo:
    clusterName: standby
    namespace: games
    allocationEndpoints: [standby.example.com]
    secretName: standby-client
