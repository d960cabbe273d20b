# The new build never gets Ready.
# Does the old one carry the load?

apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  template:
    spec:
      ports:
      - name: game
        containerPort: 7654
      template:
        spec:
          containers:
          - name: game
            image: registry.example.com/arena:1.4
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: arena
spec:
  fleetName: arena
  policy:
    type: Buffer
    buffer:
      bufferSize: 30
      maxReplicas: 500
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    duration: 40m
    arrivals:
    - {at: 0s, perMinute: 10}
    - {at: 20m, perMinute: 16}
    rollout: {at: 12m, broken: true}
