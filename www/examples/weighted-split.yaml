# Paste your own manifests over these,
# or move a slider and watch them change.

apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: eu
spec:
  priority: 1
  weight: 75
  connectionInfo:
    clusterName: eu
    namespace: games
    allocationEndpoints: [eu.example.com]
    secretName: eu-client
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: us
spec:
  priority: 1
  weight: 25
  connectionInfo:
    clusterName: us
    namespace: games
    allocationEndpoints: [us.example.com]
    secretName: us-client
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: asia
spec:
  priority: 2
  weight: 100
  connectionInfo:
    clusterName: asia
    namespace: games
    allocationEndpoints: [asia.example.com]
    secretName: asia-client
