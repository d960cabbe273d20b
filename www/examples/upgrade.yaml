# These nodes are tainted for the chart's
# old default toleration. Switch the version to 1.0.
apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata:
  name: orders
spec:
  terminationPolicy: Delete
  affinity:
    topologyKeys: [kubernetes.io/hostname]
  componentSpecs:
  - name: mysql
    componentDef: mysql
    replicas: 3
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  kubeblocks:
    version: "0.9"
    dataPlaneTolerations:
    - {key: kb-data, operator: Equal, value: "true", effect: NoSchedule}
---
apiVersion: v1
kind: Node
metadata:
  name: data-a
  labels:
    kubernetes.io/hostname: data-a
    topology.kubernetes.io/zone: zone-a
spec:
  taints:
  - {key: kb-data, value: "true", effect: NoSchedule}
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: data-b
  labels:
    kubernetes.io/hostname: data-b
    topology.kubernetes.io/zone: zone-b
spec:
  taints:
  - {key: kb-data, value: "true", effect: NoSchedule}
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: data-c
  labels:
    kubernetes.io/hostname: data-c
    topology.kubernetes.io/zone: zone-c
spec:
  taints:
  - {key: kb-data, value: "true", effect: NoSchedule}
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
