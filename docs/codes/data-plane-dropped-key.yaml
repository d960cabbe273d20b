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
    dataPlaneTolerations:
    - {key: kb-data, operator: Exists, efect: NoSchedule} # should be effect
