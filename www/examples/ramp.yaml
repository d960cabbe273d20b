# A buffer of 40 is plenty at first. Then the evening begins.

apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: arena
spec:
  fleetName: arena
  policy:
    type: Buffer
    buffer:
      bufferSize: 40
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
    arrivals:
    - {at: 0s, perMinute: 14}
    - {at: 3m, perMinute: 28}
    - {at: 6m, perMinute: 42}
    - {at: 9m, perMinute: 56}
    - {at: 12m, perMinute: 70}
