# Weight 0 looks like a standby, but Agones never
# draws it. Try weight 1 at priority 2.

apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: primary
spec:
  priority: 1
  weight: 100
  connectionInfo:
    clusterName: primary
    namespace: games
    allocationEndpoints: [primary.example.com]
    secretName: primary-client
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: standby
spec:
  priority: 1
  weight: 0
  connectionInfo:
    clusterName: standby
    namespace: games
    allocationEndpoints: [standby.example.com]
    secretName: standby-client
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  clusters:
    primary: {availability: 0.8}
