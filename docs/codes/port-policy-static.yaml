apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: laptop
  annotations: {agones.dev/dev-address: 192.0.2.10}
spec:
  ports:
  - {name: game, portPolicy: Static, containerPort: 7654} # no hostPort
  template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
