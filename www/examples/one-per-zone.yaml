# One rule in the schedulingPolicy keeps the
# replicas in different zones.
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: orders
spec:
  terminationPolicy: Delete
  componentSpecs:
  - name: mysql
    componentDef: mysql-8.0
    replicas: 3
    schedulingPolicy:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: topology.kubernetes.io/zone
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: orders
                apps.kubeblocks.io/component-name: mysql
---
apiVersion: v1
kind: Node
metadata:
  name: node-a1
  labels:
    kubernetes.io/hostname: node-a1
    disk: ssd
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
    disk: ssd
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
---
apiVersion: v1
kind: Node
metadata:
  name: node-c1
  labels:
    kubernetes.io/hostname: node-c1
    disk: ssd
    topology.kubernetes.io/zone: zone-c
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c2
  labels:
    kubernetes.io/hostname: node-c2
    topology.kubernetes.io/zone: zone-c
spec:
  taints:
  - {key: dedicated, value: db, effect: NoSchedule}
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
