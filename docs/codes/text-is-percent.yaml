apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 200
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: "5" # 5%, which is 10 servers
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
