apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: uploads}} # the claim is not pasted
  containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
