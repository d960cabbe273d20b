apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      nodeSelector: {pool: mistyped}
      containers: [{name: logs, image: logs}]
---
apiVersion: v1
kind: Pod
metadata:
  name: logs-a
  labels: {app: logs}
  ownerReferences: [{kind: DaemonSet, name: logs, controller: true}]
spec:
  nodeName: node-1
  containers: [{name: logs, image: logs}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  expect:
  - allReplicasFit: {}
