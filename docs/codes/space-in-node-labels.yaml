apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  affinity:
    nodeLabels: {disk: "ssd, nvme"} # the second value is " nvme"
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
