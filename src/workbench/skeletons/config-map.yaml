apiVersion: v1
kind: ConfigMap
metadata:
  name: kubeblocks-manager-config
  namespace: kb-system
data:
  config.yaml: |
    DATA_PLANE_TOLERATIONS: '[{"key":"kb-data","operator":"Exists"}]'
