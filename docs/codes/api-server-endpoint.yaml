apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo:
    clusterName: eu
    namespace: games
    apiServerEndpoint: https://eu.example.com # from v1alpha1
    secretName: eu-client
