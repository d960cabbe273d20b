apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations:
        federation.kubernetes.io/hpa-target-cluster-list: '{"Names":["us"]}' # no effect here
    spec:
      containers: [{name: web, image: nginx}]
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  federation: {clusters: [us, eu, asia]}
