apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: disk, operator: In, values: [ssd]}]
        - matchExpressions: [{key: pool, operator: In, values: [web]}] # or, not and
  containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {disk: hdd, pool: web}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
