apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  kubeblocks:
    version: "0.9"
    dataPlaneAffinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          preference: {matchExpressions: [{key: kb-data, operator: In, values: ["true"]}]}
---
apiVersion: v1
kind: Node
metadata: {name: data-1, labels: {kb-data: "true"}} # gets all three
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
