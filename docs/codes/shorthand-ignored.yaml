apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  availabilityPolicy: zone # does nothing in 0.9
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  kubeblocks: {version: "0.9"}
