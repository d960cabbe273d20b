apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 1
  allocationOverflow: {labels: {phase: draining}}
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: arena-a, labels: {agones.dev/fleet: arena}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: arena-b, labels: {agones.dev/fleet: arena}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-2}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: arena-c, labels: {agones.dev/fleet: arena}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-1} # counts for node-1 until it shuts down
