apiVersion: allocsim/v1
kind: Scenario
spec:
  nodes: {drain: {names: [node-1]}}
---
apiVersion: v1
kind: Pod
metadata: {name: debug}
spec:
  nodeName: node-1
  containers:
  - {name: shell, image: busybox}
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
