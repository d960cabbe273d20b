# Launch day over three regions.
# At the peak, eu is gone for a quarter of an hour.

apiVersion: allocsim/v1
kind: Scenario
spec:
  clusters:
    eu: {capacity: 1200}
    us: {capacity: 1200}
    asia: {capacity: 700}
  timeline:
    duration: 90m
    arrivals:
    - {at: 0s, perMinute: 40}
    - {at: 10m, perMinute: 100}
    - {at: 20m, perMinute: 160}
    - {at: 30m, perMinute: 220}
    - {at: 65m, perMinute: 160}
    - {at: 75m, perMinute: 100}
    outages:
    - {cluster: eu, at: 40m, for: 15m}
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
      bufferSize: 100
      maxReplicas: 1500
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
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: eu
spec:
  priority: 1
  weight: 45
  connectionInfo:
    clusterName: eu
    namespace: default
    allocationEndpoints: [eu.example.com]
    secretName: eu-client
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: us
spec:
  priority: 1
  weight: 35
  connectionInfo:
    clusterName: us
    namespace: default
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: asia
spec:
  priority: 1
  weight: 20
  connectionInfo:
    clusterName: asia
    namespace: default
    allocationEndpoints: [asia.example.com]
    secretName: asia-client
