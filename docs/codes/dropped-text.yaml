apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: games}
... # kubectl drops what follows
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: us}
spec:
  priority: 2
  weight: 100
  connectionInfo:
    clusterName: us
    namespace: games
    allocationEndpoints: [us.example.com]
    secretName: us-client
