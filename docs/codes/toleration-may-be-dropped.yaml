apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: nginx}] # and no tolerations
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d8f-x7k2p
  uid: pod-1
  labels: {app: web, pod-template-hash: 5d8f}
  ownerReferences: [{kind: ReplicaSet, name: web-5d8f, controller: true}]
spec:
  nodeName: node-1
  tolerations: [{key: dedicated, operator: Exists}]
  containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
spec:
  taints: [{key: dedicated, effect: NoSchedule}]
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
