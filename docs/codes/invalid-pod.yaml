apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 2
  template:
    spec:
      ports: [{name: game, containerPort: 7654}]
      template:
        spec:
          containers:
          - name: game
            image: game
            livenessProbe:
              tcpSocket: {port: "8080"}
