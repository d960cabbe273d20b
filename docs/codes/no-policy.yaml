apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu, labels: {tier: live}}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: games}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: duel}
spec:
  multiClusterSetting:
    enabled: true
    policySelector: {matchLabels: {tier: staging}} # matches no policy
