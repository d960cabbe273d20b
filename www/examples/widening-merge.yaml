# The Cluster asks for SSDs, and the operator for the
# db pool. A node then needs only one of the two.
apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata:
  name: orders
spec:
  clusterDefinitionRef: mysql
  terminationPolicy: Delete
  affinity:
    topologyKeys: [kubernetes.io/hostname]
    nodeLabels: {disk: ssd}
  componentSpecs:
  - name: mysql
    componentDefRef: mysql
    replicas: 3
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  kubeblocks:
    version: "0.9"
    dataPlaneAffinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - {key: pool, operator: In, values: [db]}
---
apiVersion: v1
kind: Node
metadata:
  name: ssd-db
  labels:
    kubernetes.io/hostname: ssd-db
    topology.kubernetes.io/zone: zone-a
    disk: ssd
    pool: db
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: ssd-web
  labels:
    kubernetes.io/hostname: ssd-web
    topology.kubernetes.io/zone: zone-b
    disk: ssd
    pool: web
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: hdd-db
  labels:
    kubernetes.io/hostname: hdd-db
    topology.kubernetes.io/zone: zone-c
    disk: hdd
    pool: db
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: hdd-web
  labels:
    kubernetes.io/hostname: hdd-web
    topology.kubernetes.io/zone: zone-c
    disk: hdd
    pool: web
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
