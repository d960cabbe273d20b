apiVersion: multicluster.agones.dev/v1alpha1 # now v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: games}
