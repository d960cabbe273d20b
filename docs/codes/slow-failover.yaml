apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo:
    clusterName: eu
    namespace: games
    allocationEndpoints:
    - eu-1.example.com
    - eu-2.example.com # its error decides on retries
    secretName: eu-client
