apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  clusterDef: mysql # and no componentSpecs
