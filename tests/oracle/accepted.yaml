# Workloads that use many fields, and that the API server accepts. refusals.mjs changes one field at a time.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      restartPolicy: Always
      hostname: web
      subdomain: front
      os: {name: linux}
      dnsPolicy: None
      dnsConfig:
        nameservers: [192.0.2.1]
        searches: [example.com]
        options: [{name: ndots, value: "2"}]
      hostAliases: [{ip: 192.0.2.2, hostnames: [db]}]
      imagePullSecrets: [{name: pull}]
      readinessGates: [{conditionType: example.com/ready}]
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [2000]
        seccompProfile: {type: RuntimeDefault}
        sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]
      initContainers:
      - {name: migrate, image: example.com/migrate:1, command: [migrate]}
      - name: proxy
        image: example.com/proxy:1
        restartPolicy: Always
        startupProbe: {grpc: {port: 9000}, failureThreshold: 30}
      containers:
      - name: app
        image: example.com/app:1
        imagePullPolicy: IfNotPresent
        args: [--workers, "4"]
        workingDir: /srv
        ports:
        - {name: http, containerPort: 8080, protocol: TCP}
        - {name: metrics, containerPort: 9090}
        resources:
          requests: {cpu: 100m, memory: 128Mi}
          limits: {memory: 128Mi}
        env:
        - {name: MODE, value: fast}
        - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
        - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: web, key: token, optional: true}}}
        envFrom: [{prefix: WEB_, configMapRef: {name: web}}]
        readinessProbe:
          httpGet: {path: /ready, port: http, scheme: HTTP, httpHeaders: [{name: Accept, value: text/plain}]}
          periodSeconds: 5
          successThreshold: 2
        livenessProbe: {tcpSocket: {port: 8080}, initialDelaySeconds: 10, timeoutSeconds: 2, successThreshold: 1}
        lifecycle:
          postStart: {exec: {command: [warm]}}
          preStop: {sleep: {seconds: 10}}
        securityContext:
          allowPrivilegeEscalation: false
          privileged: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: config, mountPath: /etc/web.conf, subPath: web.conf, readOnly: true}
        - {name: scratch, mountPath: /tmp, mountPropagation: None}
      volumes:
      - {name: config, configMap: {name: web, defaultMode: 288, items: [{key: conf, path: web.conf}]}}
      - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
      - {name: tls, secret: {secretName: web-tls, optional: true}}
      - {name: logs, hostPath: {path: /var/log, type: Directory}}
      - {name: files, persistentVolumeClaim: {claimName: files, readOnly: true}}
      - {name: share, nfs: {server: files.example.com, path: /share}}
      - {name: keys, csi: {driver: keys.example.com, volumeAttributes: {class: web}}}
      - name: identity
        projected:
          sources:
          - serviceAccountToken: {path: token, audience: web, expirationSeconds: 3600}
          - configMap: {name: ca, items: [{key: ca, path: ca.crt}]}
      - {name: about, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: example.com/db:1}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: agent, image: example.com/agent:1}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: import}
spec:
  completions: 2
  completionMode: Indexed
  backoffLimit: 2
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  template:
    spec:
      restartPolicy: Never
      activeDeadlineSeconds: 300
      containers: [{name: import, image: example.com/import:1}]
