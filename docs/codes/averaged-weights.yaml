apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 60
  connectionInfo: {clusterName: eu, namespace: games}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu-extra}
spec:
  priority: 1
  weight: 20 # makes 40, not 80
  connectionInfo: {clusterName: eu, namespace: games}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: us}
spec:
  priority: 1
  weight: 40
  connectionInfo:
    clusterName: us
    namespace: games
    allocationEndpoints: [us.example.com]
    secretName: us-client
