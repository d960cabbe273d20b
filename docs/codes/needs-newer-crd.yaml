apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  clusterDefinitionRef: mysql
  componentSpecs:
  - name: mysql
    componentDefRef: mysql
    replicas: 3
    componentDef: mysql # new in 0.8
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  kubeblocks: {version: "0.7"}
