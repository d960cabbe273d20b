apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 0
  allocationOverflow: {labels: {build: stable}} # every server starts with it
  template:
    metadata: {labels: {build: stable}}
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: arena-a, labels: {agones.dev/fleet: arena, build: stable}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
