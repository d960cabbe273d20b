apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: eu
spec:
  priority: 1
  weight: 3
  connectionInfo:
    clusterName: eu
    namespace: default
    secretName: allocator-client
    allocationEndpoints:
    - eu.example.com
