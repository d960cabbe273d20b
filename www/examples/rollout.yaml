# A new build ships at minute 12. Running matches go on,
# and overflow marks their servers.

apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  allocationOverflow:
    labels:
      build: outdated
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 50%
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
      bufferSize: 60
      maxReplicas: 500
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    arrivals:
    - {at: 0s, perMinute: 12}
    rollout: {at: 12m}
