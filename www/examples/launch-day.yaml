# Launch day: two modes in three regions, from a
# forecast of players. asia is gone for ten minutes.
# The Plan tab has the sizes that would do.

apiVersion: allocsim/v1
kind: Scenario
spec:
  timeline:
    match: {min: 15m, mean: 25m, max: 40m}
    retry: 30s
    loads:
    - request: ranked-eu
      csv:
        file: players
        column: eu
        unit: players
        playersPerRequest: 10
    - request: ranked-us
      csv:
        file: players
        column: us
        unit: players
        playersPerRequest: 10
    - request: ranked-asia
      csv:
        file: players
        column: asia
        unit: players
        playersPerRequest: 10
    - request: lobby
      match: 8m
      arrivals:
      - {at: 0s, perMinute: 10}
      - {at: 30m, perMinute: 30}
    outages:
    - {cluster: asia, at: 90m, for: 10m}
  clusters:
    eu: {capacity: 3000}
    us: {capacity: 3000}
    asia:
      autoscalers:
        ranked: {bufferSize: 80}
  nodes:
    pools:
    - {like: gs-0, min: 3, max: 120, pricePerHour: 1.2}
  expect:
  - timelineUnserved: {atMost: 0.1%}
  - servedAtHome: {request: ranked-eu, atLeast: 99%}
  - share: {request: ranked-eu, cluster: eu, atLeast: 99%}
  - servedBy: {request: lobby, fleets: [lobby]}
  - wait: {request: ranked-eu, percentile: 99, atMost: 5s}
---
# Or drop a CSV on the page, and name it as `file`.
apiVersion: allocsim/v1
kind: Forecast
metadata: {name: players}
csv: |
  time,eu,us,asia
  2027-01-15 17:00,2000,1000,3000
  2027-01-15 17:30,7000,2500,3600
  2027-01-15 18:00,11000,4500,3200
  2027-01-15 18:30,12000,7000,2400
  2027-01-15 19:00,10500,8500,1800
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: ranked}
spec:
  fleetName: ranked
  policy:
    type: Buffer
    buffer:
      bufferSize: 300
      maxReplicas: 2500
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: ranked}
spec:
  template:
    spec:
      template:
        spec:
          containers:
          - name: game
            image: registry.example.com/ranked:1.4
            resources:
              requests: {cpu: 1}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: lobby}
spec:
  fleetName: lobby
  policy:
    type: Buffer
    buffer:
      bufferSize: 40
      maxReplicas: 400
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: lobby}
spec:
  template:
    spec:
      template:
        spec:
          containers:
          - name: game
            image: registry.example.com/lobby:1.4
            resources:
              requests: {cpu: 250m}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: ranked-eu}
spec:
  multiClusterSetting:
    enabled: true
    policySelector:
      matchLabels: {players: eu}
  selectors:
  - matchLabels: {agones.dev/fleet: ranked}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: ranked-us}
spec:
  multiClusterSetting:
    enabled: true
    policySelector:
      matchLabels: {players: us}
  selectors:
  - matchLabels: {agones.dev/fleet: ranked}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: ranked-asia}
spec:
  multiClusterSetting:
    enabled: true
    policySelector:
      matchLabels: {players: asia}
  selectors:
  - matchLabels: {agones.dev/fleet: ranked}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: lobby}
spec:
  multiClusterSetting:
    enabled: true
    policySelector:
      matchLabels: {tier: home}
  selectors:
  - matchLabels: {agones.dev/fleet: lobby}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: eu
  labels: {players: eu, tier: home}
spec:
  priority: 1
  weight: 100
  connectionInfo:
    clusterName: eu
    namespace: default
    allocationEndpoints: [eu.example.com]
    secretName: eu-client
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: eu-to-us
  labels: {players: eu}
spec:
  priority: 2
  weight: 100
  connectionInfo:
    clusterName: us
    namespace: default
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: us
  labels: {players: us, tier: home}
spec:
  priority: 1
  weight: 100
  connectionInfo:
    clusterName: us
    namespace: default
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: us-to-eu
  labels: {players: us}
spec:
  priority: 2
  weight: 100
  connectionInfo:
    clusterName: eu
    namespace: default
    allocationEndpoints: [eu.example.com]
    secretName: eu-client
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: asia
  labels: {players: asia, tier: home}
spec:
  priority: 1
  weight: 100
  connectionInfo:
    clusterName: asia
    namespace: default
    allocationEndpoints: [asia.example.com]
    secretName: asia-client
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: asia-to-us
  labels: {players: asia}
spec:
  priority: 2
  weight: 100
  connectionInfo:
    clusterName: us
    namespace: default
---
apiVersion: v1
kind: Node
metadata: {name: gs-0}
status:
  allocatable: {cpu: 32, memory: 128Gi, pods: 110}
