# The smallest priority number goes first, whatever
# the weights. No endpoints means this cluster.

apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: on-premises
spec:
  priority: 1
  weight: 1
  connectionInfo:
    clusterName: on-premises
    namespace: games
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: cloud-east
spec:
  priority: 2
  weight: 60
  connectionInfo:
    clusterName: cloud-east
    namespace: games
    allocationEndpoints: [cloud-east.example.com]
    secretName: cloud-east-client
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: cloud-west
spec:
  priority: 2
  weight: 40
  connectionInfo:
    clusterName: cloud-west
    namespace: games
    allocationEndpoints: [cloud-west.example.com]
    secretName: cloud-west-client
