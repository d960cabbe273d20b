apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: duel}
spec:
  preferred: # without required, any Ready server will do
  - matchLabels: {mode: duel}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: race-a, labels: {mode: race}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-1}
