apiVersion: v1
kind: Namespace
metadata:
  name: games
  labels:
    team: games
