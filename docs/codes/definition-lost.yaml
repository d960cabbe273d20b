apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  clusterDefinitionRef: mysql
  componentSpecs:
  - {name: mysql, componentDefRef: mysql, replicas: 3} # no componentDef
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  kubeblocks: {version: "1.0"}
