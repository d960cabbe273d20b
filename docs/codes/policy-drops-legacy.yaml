apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  schedulingPolicy: {nodeSelector: {disk: ssd}}
  tolerations: [{key: dedicated, operator: Exists}] # dropped
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
