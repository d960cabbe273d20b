apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 10
  scheduling: Spread # Packed or Distributed
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
