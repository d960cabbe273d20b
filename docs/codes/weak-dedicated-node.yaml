apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  affinity:
    tenancy: DedicatedNode # all three share node-1
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
