apiVersion: v1
kind: Pod
metadata:
  name: web
  labels:
    app: web
spec:
  containers:
  - name: web
    image: registry.example.com/web:1.0
    resources:
      requests:
        cpu: 500m
        memory: 512Mi
