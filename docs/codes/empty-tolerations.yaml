apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  tolerations: [{key: dedicated, operator: Exists}]
  componentSpecs:
  - name: mysql
    componentDef: mysql
    replicas: 3
    tolerations: [] # the cluster's still apply
