apiVersion: agones.dev/v1
kind: GameServerSet
metadata:
  name: arena
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
      - name: game
        containerPort: 7654
      template:
        spec:
          containers:
          - name: arena
            image: registry.example.com/arena:1.0
            resources:
              requests:
                cpu: 500m
                memory: 512Mi
