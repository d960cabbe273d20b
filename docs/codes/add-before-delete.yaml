apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: swap}
spec:
  lists:
    players: {addValues: [carol], deleteValues: [alice]} # carol is lost
---
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: duel-a}
spec: {template: {spec: {containers: [{name: game}]}}}
status:
  state: Ready
  nodeName: node-1
  lists: {players: {capacity: 2, values: [alice, bob]}}
