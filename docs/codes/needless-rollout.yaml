apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena, uid: fleet-1}
spec:
  replicas: 10
  template:
    spec:
      ports: [{name: game, containerPort: 7654, protocol: UDP}] # UDP is the default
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
  replicas: 10
  template:
    spec:
      ports: [{name: game, containerPort: 7654}]
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
