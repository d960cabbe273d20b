# Every field of an allocsim/v1 Scenario, and an object for each to act on.
apiVersion: allocsim/v1
kind: Scenario
metadata:
  name: everything
spec:
  seed: 7
  trials: 100
  clusters:
    eu: {availability: 0.5, failure: Refusing, capacity: 5}
  surge: 200
  requests: 2
  batchSize: 2
  replicas: {default/arena: 3}
  kubeblocks:
    version: "0.9"
    dataPlaneAffinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 1
          preference:
            matchExpressions: [{key: data, operator: Exists}]
    dataPlaneTolerations: '[{"key": "data", "operator": "Exists"}]'
  federation: {clusters: [us, eu], setTargets: [eu]}
  allow: [no-local-policy]
  expect:
  - share: {cluster: eu, atLeast: 40%, atMost: 0.6, request: routed, namespace: default}
  - unserved: {atLeast: 0, atMost: 50%, request: routed, namespace: default}
  - getsServer: {request: local, namespace: default}
  - allReplicasFit: {name: db, component: sql, namespace: default}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 1
  connectionInfo: {clusterName: eu, namespace: games, secretName: eu, allocationEndpoints: [eu.example.com]}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: routed}
spec: {multiClusterSetting: {enabled: true}}
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: local}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  allocationOverflow: {labels: {phase: draining}}
  template: {spec: {template: {spec: {containers: [{name: game}]}}}}
---
apiVersion: agones.dev/v1
kind: GameServerList
items:
- metadata: {name: a}
  spec: &spec {template: {spec: {containers: [{name: game}]}}}
  status: {state: Ready}
- metadata: {name: b}
  spec: *spec
  status: {state: Ready}
---
apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: db}
spec:
  terminationPolicy: Delete
  componentSpecs: [{name: sql, componentDef: sql, replicas: 1}]
---
apiVersion: v1
kind: Node
metadata: {name: node}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
