apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  affinity:
    nodeLabels: {disk: ssd} # any node of the db pool passes too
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
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions: [{key: pool, operator: In, values: [db]}]
