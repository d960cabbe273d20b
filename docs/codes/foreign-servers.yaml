apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: duel}
spec:
  scheduling: Packed
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: duel-a}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-1}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: duel-b}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-2}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: raid-a, namespace: raids} # draws the request to node-2
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Allocated, nodeName: node-2}
