apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  affinity:
    podAntiAffinity: Required # three replicas, two zones
    topologyKeys: [topology.kubernetes.io/zone]
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
---
apiVersion: v1
kind: Node
metadata: {name: node-a1, labels: {topology.kubernetes.io/zone: zone-a}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-b1, labels: {topology.kubernetes.io/zone: zone-b}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
