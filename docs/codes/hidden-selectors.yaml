apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: duel}
spec:
  required: {matchLabels: {build: stable}} # ignored
  selectors:
  - matchLabels: {mode: duel}
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: duel-a, labels: {mode: duel, build: beta}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-1}
