apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: default}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  clusters:
    eu: {availability: 0, failure: Hanging} # eu is local, so no call can hang
