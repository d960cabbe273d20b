apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: nginx
        resources: {requests: {cpu: 1}}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d8f-a
  labels: {app: web, pod-template-hash: 5d8f}
  ownerReferences: [{kind: ReplicaSet, name: web-5d8f, controller: true}]
spec:
  nodeName: node-1
  containers: [{name: web, image: nginx, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
spec: {unschedulable: true} # a new pod would not fit
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
