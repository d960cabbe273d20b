apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Webhook # its answer cannot be known
    webhook: {url: "https://scaler.example.com/scale"}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 10
  template:
    spec:
      template: {spec: {containers: [{name: game, image: example.com/arena:1}]}}
