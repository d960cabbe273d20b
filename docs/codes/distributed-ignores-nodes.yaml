apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: duel}
spec:
  scheduling: Distributed # random, whatever the node
  selectors: [{gameServerState: Ready}]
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
