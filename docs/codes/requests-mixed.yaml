apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 10
  template:
    spec:
      template:
        spec:
          containers: [{name: game, image: "example.com/arena:1"}]
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: default}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: casual}
spec:
  multiClusterSetting: {enabled: true}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: ranked}
spec:
  multiClusterSetting: {enabled: true}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    arrivals: [{at: 0s, perMinute: 5}]
  expect:
  - unserved: {request: ranked, atMost: 1%}
