# A buffer of 30 is plenty at first. Then the evening begins.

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
      maxReplicas: 2000
---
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
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    match: 3m
    arrivals:
    - {at: 0s, perMinute: 20}
    - {at: 3m, perMinute: 40}
    - {at: 6m, perMinute: 60}
    - {at: 9m, perMinute: 80}
    - {at: 12m, perMinute: 100}
