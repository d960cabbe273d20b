apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 2
  template:
    spec:
      ports:
      - {name: game, containerPort: 7654, container: server} # the container is called game
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
