apiVersion: allocsim/v1
kind: Scenario
metadata: {name: launch}
spec:
  trials: 10
  surge: 3
  requests: 2
  batchSize: 2
  clusters: {eu: {availability: 0.5, failure: Refusing, capacity: 1}, us: {capacity: 1}}
  expect: [{unserved: {atMost: 1%}}]
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicyList
items:
- metadata: {name: eu}
  spec: {priority: 1, weight: 3, connectionInfo: {clusterName: eu, namespace: games, secretName: s, allocationEndpoints: [eu]}}
- metadata: {name: us}
  spec: {priority: 1, weight: 1, connectionInfo: {clusterName: us, namespace: games}}
- metadata: {name: idle, lables: {}}
  spec: {priority: 2, weight: 0, connectionInfo: {clusterName: idle, namespace: games}}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: routed}
spec: {multiClusterSetting: {enabled: true}}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: local}
spec:
  metadata: {annotations: {map: dunes}}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  allocationOverflow: {labels: {phase: draining}, annotations: {since: today}}
  template: {spec: {template: {spec: {containers: [{name: game, image: game}]}}}}
---
apiVersion: agones.dev/v1
kind: GameServerList
items:
- metadata: {name: a, labels: &arena {agones.dev/fleet: arena}}
  spec: &spec {template: {spec: {containers: [{name: game, image: game}]}}}
  status:
    state: Ready
    nodeName: n1
    counters: {rooms: {count: 1, capacity: 4}}
    lists: {players: {capacity: 8, values: [p1]}}
    players: {count: 1, capacity: 8}
- {metadata: {name: b, labels: *arena}, spec: *spec, status: {state: Allocated, nodeName: n1}}
