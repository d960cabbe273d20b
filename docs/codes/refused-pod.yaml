apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  schedulingPolicy:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions: [{key: disk, operator: In, values: []}] # In needs a value
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
