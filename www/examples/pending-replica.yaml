# Four nodes and three replicas, but Required
# means one replica in each zone.
apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata:
  name: orders
spec:
  clusterDefinitionRef: mysql
  terminationPolicy: Delete
  affinity:
    podAntiAffinity: Required
    topologyKeys:
    - topology.kubernetes.io/zone
  componentSpecs:
  - name: mysql
    componentDefRef: mysql
    replicas: 3
---
apiVersion: v1
kind: Node
metadata:
  name: node-a1
  labels:
    kubernetes.io/hostname: node-a1
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a2
  labels:
    kubernetes.io/hostname: node-a2
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b1
  labels:
    kubernetes.io/hostname: node-b1
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b2
  labels:
    kubernetes.io/hostname: node-b2
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
