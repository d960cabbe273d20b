apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  schedulingPolicy:
    tolerations: [{key: dedicated, operator: Exists}]
  componentSpecs:
  - name: mysql
    componentDef: mysql
    replicas: 3
    schedulingPolicy: # loses the toleration
      nodeSelector: {disk: ssd}
