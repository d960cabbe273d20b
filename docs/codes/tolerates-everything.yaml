apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  tolerations: [{operator: Exists}] # no key
  containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
spec: {unschedulable: true}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
