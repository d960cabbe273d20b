apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: pool, operator: NotIn, values: [db]}]
        - matchExpressions: [{key: pool, operator: NotIn, values: [gpu]}] # lets db back in
  containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Node
metadata: {name: db-1, labels: {pool: db}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
