# Each LEAK_ value is one that allocsim does not read. Many stand where a finding points. LEAK_comment
apiVersion: v1
kind: Secrets
metadata: {name: plural}
stringData: {a: LEAK_SECRET_plural}
---
# old key: LEAK_SECRET_above
apiVersion: v1
kind: Secret
metadata: {name: commented, annotations: {copy: LEAK_SECRET_annotation}}
stringData:
  a: LEAK_SECRET_first # LEAK_SECRET_beside
  a: LEAK_SECRET_repeated
  b: |
    LEAK_SECRET_block
# stringData: {b: LEAK_SECRET_below}
---
apiVersion: v1
kind: Secret
metadata: {name: broken}
stringData:
  a: "LEAK_SECRET_unclosed
---
stringData:
  a: LEAK_SECRET_cut_off
---
# apiVersion: v1
# kind: Secret
# data:
#   a: LEAK_SECRET_commented_out
---
kubectl create secret generic db --from-literal=a=LEAK_SECRET_command
---
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: nested}
objects:
- {apiVersion: v1, kind: Secret, metadata: {name: inner}, stringData: {a: LEAK_SECRET_nested}}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: games, annotations: {a: LEAK_namespace}}}
# LEAK_SECRET_between_items
- {apiVersion: v1, kind: Secret, metadata: {name: listed}, data: {a: LEAK_SECRET_listed}}
--- LEAK_separator
LEAK_plain_text
---
token: {{ LEAK_template }}
---
a: *LEAK_alias
---
a: !LEAK_tag b
---
apiVersion: example.com/v1
kind: Database
metadata: {name: other, labels: {a: LEAK_other_label}}
spec: {password: LEAK_other_kind}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: slips, annotations: {a: [LEAK_annotation_list], "bad key": LEAK_bad_key}}
password: LEAK_top_level
spec:
  replicas: 1
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}, annotations: {a: LEAK_template_annotation}}
    spec:
      containers:
      - {name: a, image: i, evn: [{name: A, value: LEAK_misspelt}], args: [LEAK_same_line]}
      - {name: b, image: i, env: "A=LEAK_env_as_text"}
      - {name: c, image: i, env: [A=LEAK_env_item, {name: A, value: [LEAK_env_list]}, {name: A, valeu: LEAK_env_slip}]}
      - name: d
        image: i
        env: [{name: A, value: LEAK_env_a, value: LEAK_env_b}]
      volumes:
      - {name: v, csi: {volumeAttributes: {key: LEAK_volume}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sound}
spec:
  selector: {matchLabels: {app: b}}
  template:
    metadata: {labels: {app: b}}
    spec:
      containers:
      - {name: a, command: [LEAK_command], livenessProbe: {httpGet: {httpHeaders: [{name: A, value: LEAK_probe}]}}}
status:
  conditions: [{type: Available, message: LEAK_condition}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "0 0 * * *"
  jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: i, args: [LEAK_cron_job]}]}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: p, annotations: {a: LEAK_pod}}
spec: {containers: [{name: a, image: i, env: [{name: A, value: LEAK_pod_env}]}]}
status:
  conditions: [{type: Ready, message: LEAK_pod_condition}]
  containerStatuses: [{lastState: {terminated: {message: LEAK_log}}}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: v}
spec: {csi: {driver: d, volumeAttributes: {key: LEAK_pv}}, mountOptions: [password=LEAK_mount]}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: c}
provisioner: p
parameters: {restuserkey: LEAK_class}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: q, annotations: {a: LEAK_quota}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kubeblocks-manager-config}
data:
  config.yaml: |
    DATA_PLANE_TOLERATIONS: '[]'
    REGISTRY_PASSWORD: LEAK_operator_config
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 1
  template:
    metadata: {annotations: {a: LEAK_fleet_annotation}}
    spec:
      ports: [{name: g, containerPort: 7654}]
      template:
        spec:
          containers:
          - {name: g, image: i, args: [LEAK_fleet_argument], env: [{name: A, value: LEAK_fleet_env}]}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: hook}
spec:
  fleetName: arena
  policy: {type: Webhook, webhook: "https://u:LEAK_webhook_as_text@example.com"}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: both}
spec:
  fleetName: arena
  policy: {type: Webhook, webhook: {url: "https://u:LEAK_webhook@example.com", caBundle: LEAK_bundle}}
---
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: eu}
spec:
  priority: 1
  weight: 1
  connectionInfo: {clusterName: eu, namespace: games, serverCa: LEAK_ca, apiServerEndpoint: "https://LEAK_endpoint"}
---
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: db}
spec:
  terminationPolicy: Delete
  componentSpecs:
  - name: redis
    replicas: 1
    annotations: {a: LEAK_component}
    configs: [{name: c, variables: {password: LEAK_variable}}]
    instances: [{name: big, env: [{name: A, value: LEAK_instance}]}]
