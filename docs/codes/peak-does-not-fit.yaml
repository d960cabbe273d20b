apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      template:
        spec:
          containers:
          - name: game
            image: example.com/arena:1
            resources: {requests: {cpu: 900m}}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy:
    type: Buffer
    buffer: {bufferSize: 10, maxReplicas: 100}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}} # holds 17 servers
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    arrivals: [{at: 0s, perMinute: 5}]
