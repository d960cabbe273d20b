apiVersion: allocsim/v1
kind: Scenario
spec:
  kubeblocks: {dataPlaneTolerations: [{key: data, operator: Exists}]}
  federation: {clusters: [us, eu], setTargets: [eu]}
---
apiVersion: v1
kind: Node
metadata: {name: n1, labels: {disk: ssd, topology.kubernetes.io/zone: a}}
---
apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: db}
spec:
  terminationPolicy: Delete
  tenancy: SharedNode
  affinity: {podAntiAffinity: Required, topologyKeys: [topology.kubernetes.io/zone]}
  componentSpecs:
  - {name: sql, componentDef: sql, replicas: 2}
  - {name: proxy, componentDef: proxy, schedulingPolicy: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web}]
      nodeSelector: {disk: ssd}
      tolerations: [{key: a, operator: Equal, value: b, effect: NoExecute, tolerationSeconds: 5}]
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: disk
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: web}}
        minDomains: 1
        nodeAffinityPolicy: Honor
        nodeTaintsPolicy: Honor
        matchLabelKeys: [track]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: disk, operator: In, values: [ssd]}]
              matchFields: [{key: metadata.name, operator: In, values: [n1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: disk, operator: Exists}]}}
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 1
            podAffinityTerm:
              topologyKey: disk
              labelSelector: {matchExpressions: [{key: app, operator: Exists}]}
              namespaces: [default]
              namespaceSelector: {}
              matchLabelKeys: [track]
              mismatchLabelKeys: [tenant]
