apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: topology.kubernetes.io/zone
            labelSelector: {matchLabels: {app: web}}
      containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1} # no zone, so all three land here
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
