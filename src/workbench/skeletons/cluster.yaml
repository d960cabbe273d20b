apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata:
  name: orders
spec:
  terminationPolicy: Delete
  componentSpecs:
  - name: mysql
    componentDef: mysql
    replicas: 3
    resources:
      requests:
        cpu: 500m
        memory: 1Gi
    schedulingPolicy:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: topology.kubernetes.io/zone
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: orders
