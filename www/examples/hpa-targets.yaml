# A federated autoscaler has written the clusters
# that it chose onto this Deployment.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    federation.kubernetes.io/hpa-target-cluster-list: '{"Names":["us","eu"]}'
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: web, image: example.com/web:1}
---
apiVersion: allocsim/v1
kind: Scenario
spec:
  federation:
    clusters: [us, eu, asia]
