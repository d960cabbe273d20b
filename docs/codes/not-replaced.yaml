apiVersion: v1
kind: Pod
metadata:
  name: kafka-0
  ownerReferences: [{kind: StrimziPodSet, name: kafka, controller: true}]
spec:
  nodeName: node-1
  containers: [{name: kafka, image: kafka}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  nodes: {lost: {names: [node-1]}}
