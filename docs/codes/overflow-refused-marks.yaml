apiVersion: agones.dev/v1
kind: GameServerSet
metadata: {name: arena-x7k2p}
spec:
  replicas: 2
  scheduling: Packed
  allocationOverflow: {labels: {phase: winding down}} # no spaces in a label
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
