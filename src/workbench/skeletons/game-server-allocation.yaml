apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata:
  name: join
spec:
  scheduling: Packed
  selectors:
  - matchLabels:
      agones.dev/fleet: arena
