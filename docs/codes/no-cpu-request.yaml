apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 100
  template:
    spec:
      template:
        spec:
          containers: [{name: game, image: "example.com/arena:1"}] # no resources
---
apiVersion: v1
kind: Node
metadata: {name: gs-0}
status:
  allocatable: {cpu: 8, memory: 32Gi, pods: 110}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  nodes:
    pools: [{like: gs-0, max: 20}]
  timeline:
    arrivals: [{at: 0s, perMinute: 5}]
