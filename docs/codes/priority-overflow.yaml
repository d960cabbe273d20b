apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: last-resort}
spec:
  priority: 9999999999 # more than 32 bits
  weight: 100
  connectionInfo: {clusterName: last-resort, namespace: games}
