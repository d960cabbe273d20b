apiVersion: batch/v1
kind: CronJob
metadata:
  name: task
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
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
