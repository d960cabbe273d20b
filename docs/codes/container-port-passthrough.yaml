apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 2
  template:
    spec:
      ports:
      - name: game
        portPolicy: Passthrough
        containerPort: 7654 # Agones sets this
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
