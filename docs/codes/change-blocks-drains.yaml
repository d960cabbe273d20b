apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: nginx}
---
# From the cluster
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, uid: 5f0c}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: nginx}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, uid: 91d2}
spec:
  minAvailable: 1
  selector: {matchLabels: {app: web}}
