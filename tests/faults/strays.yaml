# Each marked value has slipped into a field that is read or checked.
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: by-url}
spec:
  priority: 1
  weight: 1
  connectionInfo:
    clusterName: by-url
    namespace: games
    secretName: client
    allocationEndpoints: ["https://LEAK_user:LEAK_password@eu.example.com/LEAK_path", "eu.example.com?key=LEAK_query"]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: indented-too-far
  labels:
    app: web
    example.com/database: postgres://app:LEAK_label@db/app
  annotations: {example.com/token: ab,LEAK_after_comma!}
spec:
  replicas: 2
    PASSWORD LEAK_folded_number
  template:
    metadata:
      annotations:
        https://app:LEAK_url_key@db: x
    spec:
      containers:
      - {name: by-url, image: "https://app:LEAK_image@example.com/web"}
      - name: web
        image: web:1
          PASSWORD LEAK_folded
        command: run --password=LEAK_not_a_list
        args:
        - curl -u admin:LEAK_before_colon -H Accept: text
        imagePullPolicy: LEAK_choice
        env: [{name: PASSWORD, value: ab,LEAK_env_comma}, {name: B, B=LEAK_key: c}]
        readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: Key, valeu: LEAK_header}]}, periodSeconds: LEAK_number}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cut}
data: {password: ab,LEAK_listed_key}
