apiVersion: allocsim/v1
kind: Scenario
spec:
  expect:
  - drainCompletes: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: db}}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-1
  labels: {app: db}
  ownerReferences:
  - {apiVersion: example.com/v1, kind: Database, name: db, uid: 7c1e, controller: true}
spec:
  nodeName: node-1
  containers:
  - {name: db, image: example.com/db}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-2
  labels: {app: db}
  ownerReferences:
  - {apiVersion: example.com/v1, kind: Database, name: db, uid: 7c1e, controller: true}
spec:
  nodeName: node-2
  containers:
  - {name: db, image: example.com/db}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
