apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, uid: a, labels: {app: web}}
spec:
  nodeName: node-1
  containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Service
metadata: {name: web, uid: b}
spec: {selector: {app: web}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: wbe}}
