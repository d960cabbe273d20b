apiVersion: agones.dev/v1
kind: GameServerSet
metadata: {name: arena-x7k2p, uid: s1}
spec:
  replicas: 0
  scheduling: Packed
  allocationOverflow: {labels: {phase: draining}}
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
status: {allocatedReplicas: 3} # only one is left
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-a
  labels: {agones.dev/gameserverset: arena-x7k2p}
  ownerReferences:
  - {apiVersion: agones.dev/v1, kind: GameServerSet, name: arena-x7k2p, uid: s1, controller: true}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
