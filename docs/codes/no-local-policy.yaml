apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: us}
spec:
  priority: 1
  weight: 100
  connectionInfo:
    clusterName: us
    namespace: games
    allocationEndpoints: [us.example.com] # the only policy is remote
    secretName: us-client
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 10
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
