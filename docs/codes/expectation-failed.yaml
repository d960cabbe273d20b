apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: games}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  clusters:
    eu: {availability: 0.9}
  expect:
  - unserved: {atMost: 1%} # it is 10%
