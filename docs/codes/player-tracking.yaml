apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 2
  template:
    spec:
      players: {initialCapacity: 10} # needs a feature gate
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
