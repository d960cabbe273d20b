apiVersion: batch/v1
kind: Job
metadata:
  name: task
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: task
        image: registry.example.com/task:1.0
        resources:
          requests:
            cpu: 500m
            memory: 512Mi
