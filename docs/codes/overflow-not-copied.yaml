apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena, uid: fleet-1}
spec:
  replicas: 2
  allocationOverflow: {labels: {phase: draining}} # added after the set was made
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: agones.dev/v1
kind: GameServerSet
metadata:
  name: arena-x7k2p
  labels: {agones.dev/fleet: arena}
  ownerReferences:
  - {apiVersion: agones.dev/v1, kind: Fleet, name: arena, uid: fleet-1, controller: true}
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
