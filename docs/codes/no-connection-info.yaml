apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec: # no connectionInfo
  priority: 1
  weight: 100
