# The same servers under two strategies.
# Pick the other request above the answer.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata:
  name: packed
spec:
  scheduling: Packed
  selectors:
  - matchLabels: {mode: duel}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata:
  name: distributed
spec:
  scheduling: Distributed
  selectors:
  - matchLabels: {mode: duel}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  requests: 3
  allow: [distributed-ignores-nodes]
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: duel-a
  labels: {mode: duel}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-1
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: duel-b
  labels: {mode: duel}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-1
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: duel-c
  labels: {mode: duel}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Allocated
  nodeName: node-2
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: duel-d
  labels: {mode: duel}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-2
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: duel-e
  labels: {mode: duel}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-2
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: race-f
  labels: {mode: race}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-3
---
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: duel-g
  labels: {mode: duel}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-3
