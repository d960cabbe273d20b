apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: web
    image: nginx
    resources: {requests: {cpu: 2}}
status:
  phase: Pending
  conditions:
  - type: PodScheduled
    status: "False"
    reason: Unschedulable
    message: "0/1 nodes are available: 1 Insufficient cpu."
---
apiVersion: v1
kind: Node
metadata: {name: node-1} # pasted without the Pods that fill it
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
