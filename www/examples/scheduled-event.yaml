# Friday's tournament starts at 19:00 in Berlin.
# A Schedule raises the buffer ahead of it.

apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: arena
spec:
  fleetName: arena
  policy:
    type: Chain
    chain:
    - id: tournament
      type: Schedule
      schedule:
        activePeriod:
          timezone: Europe/Berlin
          startCron: 55 18 * * fri
          duration: 25m
        policy:
          type: Buffer
          buffer:
            bufferSize: 150
            maxReplicas: 3000
    - id: everyday
      type: Buffer
      buffer:
        bufferSize: 25
        maxReplicas: 3000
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
    start: 2026-03-06T17:45:00Z
    duration: 1h
    arrivals:
    - {at: 0s, perMinute: 15}
    - {at: 15m, perMinute: 120}
    - {at: 20m, perMinute: 50}
    - {at: 30m, perMinute: 15}
