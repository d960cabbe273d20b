apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 9223372036854775807 # the sum wraps
  connectionInfo: {clusterName: eu, namespace: games}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: us}
spec:
  priority: 1
  weight: 1
  connectionInfo:
    clusterName: us
    namespace: games
    allocationEndpoints: [us.example.com]
    secretName: us-client
