apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena, uid: fleet-1}
spec:
  replicas: 2 # the old build has 5 Allocated
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:2}]}}
---
apiVersion: agones.dev/v1
kind: GameServerSet
metadata:
  name: arena-x7k2p
  labels: {agones.dev/fleet: arena}
  ownerReferences:
  - {apiVersion: agones.dev/v1, kind: Fleet, name: arena, uid: fleet-1, controller: true}
spec:
  replicas: 5
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
status: {replicas: 5, allocatedReplicas: 5}
