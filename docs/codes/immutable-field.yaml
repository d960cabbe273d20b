apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent, uid: 7f3c}
value: 1000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 2000
