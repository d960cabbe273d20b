apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    federation.kubernetes.io/hpa-target-cluster-list: '{"Names":[]}' # selects no cluster
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: nginx}]
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  federation: {clusters: [us, eu, asia]}
