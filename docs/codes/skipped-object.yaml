NAME: games
LAST DEPLOYED: Thu Jan  1 10:00:00 2026
NAMESPACE: default
STATUS: pending-install
REVISION: 1
MANIFEST:
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 100
  connectionInfo: {clusterName: eu, namespace: games}

NOTES:
The policies are installed.
---
apiVersion: allocsim/v1 # read as part of Helm's notes
kind: Scenario
spec:
  clusters: {eu: {availability: 0.9}}
