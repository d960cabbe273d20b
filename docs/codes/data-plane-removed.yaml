apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: data-1}
spec: {taints: [{key: kb-data, value: "true", effect: NoSchedule}]} # no longer tolerated
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
