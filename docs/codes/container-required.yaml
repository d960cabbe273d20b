apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 2
  template:
    spec:
      template:
        spec:
          containers: # which one is the game?
          - {name: game, image: example.com/arena:1}
          - {name: logs, image: example.com/logs:1}
