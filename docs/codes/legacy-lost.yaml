apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  affinity: {topologyKeys: [kubernetes.io/hostname]} # lost in 1.0
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  kubeblocks: {version: "1.0"}
