apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  affinity:
    podAntiAffinity: Required # no topologyKeys
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
