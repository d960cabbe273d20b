# Scenarios say what must hold. `allocsim report`
# checks them all, and exits with 1 if one fails.
apiVersion: allocsim/v1
kind: Scenario
metadata:
  name: normal
spec:
  expect:
  - share: {cluster: eu, atLeast: 70%, atMost: 80%}
  - unserved: {atMost: 0}
---
apiVersion: allocsim/v1
kind: Scenario
metadata:
  name: eu down
spec:
  clusters:
    eu: {availability: 0, failure: Refusing}
    us: {availability: 0.9}
  expect:
  - share: {cluster: asia, atMost: 15%}
  - unserved: {atMost: 1%}
---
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
