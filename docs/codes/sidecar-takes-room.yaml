apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 8
  template:
    spec:
      template:
        spec:
          containers:
          - name: game
            image: example.com/arena:1
            resources: {requests: {cpu: 500m}} # 530m with the sidecar
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
