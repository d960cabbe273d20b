apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: games}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu-again}
spec:
  priority: 2 # eu has had its turn
  weight: 100
  connectionInfo: {clusterName: eu, namespace: games}
