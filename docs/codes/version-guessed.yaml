apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  clusterDefinitionRef: mysql
  terminationPolicy: Delete
  affinity: {tenancy: DedicatedNode} # it works in 0.7, and not in 0.9
  componentSpecs: [{name: mysql, componentDefRef: mysql, replicas: 3}]
