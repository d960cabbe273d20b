apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: disk, operator: NotIn, values: [hdd]}]
  containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {disk: hdd}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2} # no disk label, so it passes
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
