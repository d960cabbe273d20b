apiVersion: agones.dev/v1
kind: GameServer
metadata:
  name: arena-a
  labels:
    agones.dev/fleet: arena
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
status:
  state: Ready
  nodeName: node-a1
