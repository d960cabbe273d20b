apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  terminationPolicy: Delete
  componentSpecs:
  - {name: mysql, componentDef: mysql, replicas: 3}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kubeblocks-manager-config, namespace: kb-system}
data:
  config.yaml: |
    DATA_PLANE_TOLERATIONS: '[{key: kb-data, operator: Exists}]' # YAML, not JSON
