// Clusters for the browser tests and the benchmark.
import { documents, example, times } from "./inputs.mjs";

const ZONE = "topology.kubernetes.io/zone";
const uid = (sort, index) => `${sort}d2c7a40-3b1e-4f6a-8c55-${String(index).padStart(12, "0")}`;
const indent = (text, spaces) => text.replace(/^(?=.)/gm, " ".repeat(spaces));
const object = (apiVersion, kind, metadata, rest) => `${JSON.stringify({ apiVersion, kind, metadata, ...rest })}\n`;

export const node = (name, zone, cpu = 4) =>
  object(
    "v1",
    "Node",
    { name, labels: { "kubernetes.io/hostname": name, [ZONE]: zone } },
    { status: { allocatable: { cpu, memory: `${cpu * 4}Gi`, pods: 110 } } },
  );

export const deployment = (name, replicas, cpu = "500m") =>
  object(
    "apps/v1",
    "Deployment",
    { name },
    {
      spec: {
        replicas,
        selector: { matchLabels: { app: name } },
        template: {
          metadata: { labels: { app: name } },
          spec: { containers: [{ name: "app", image: "app", resources: { requests: { cpu, memory: "256Mi" } } }] },
        },
      },
    },
  );

export const budget = (name, threshold, { app = name, namespace } = {}) =>
  object(
    "policy/v1",
    "PodDisruptionBudget",
    { name, namespace },
    { spec: { ...threshold, selector: { matchLabels: { app } } } },
  );

export const zoneSpread = (app) => ({
  maxSkew: 1,
  topologyKey: ZONE,
  whenUnsatisfiable: "DoNotSchedule",
  labelSelector: { matchLabels: { app } },
});

const exportedNode = (index) => `- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      node.alpha.kubernetes.io/ttl: "0"
      volumes.kubernetes.io/controller-managed-attach-detach: "true"
    creationTimestamp: "2026-03-01T10:00:00Z"
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: node-${index}
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: standard-16
      topology.kubernetes.io/region: west
      ${ZONE}: west-${"abc"[index % 3]}
    name: node-${index}
    resourceVersion: "${100000 + index}"
    uid: ${uid(1, index)}
  spec:
    podCIDR: 10.${index >> 8}.${index & 255}.0/24
    providerID: example://west/node-${index}
  status:
${["allocatable", "capacity"].map((key) => `    ${key}:\n      cpu: 15890m\n      ephemeral-storage: "47060071478"\n      memory: 60011928Ki\n      pods: "110"\n`).join("")}    conditions:
    - lastHeartbeatTime: "2026-03-01T11:00:00Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
`;

/** Every third keeps its replicas apart, and every third spreads them over zones. */
function podSpec(app) {
  const own = `labelSelector:\n    matchLabels:\n      app: app-${app}\n`;
  const term = `- ${own}  topologyKey: kubernetes.io/hostname\n`;
  const apart = `affinity:\n  podAntiAffinity:\n    requiredDuringSchedulingIgnoredDuringExecution:\n${indent(term, 4)}`;
  const spread = `topologySpreadConstraints:\n- ${own}  maxSkew: 1\n  nodeTaintsPolicy: Honor\n  topologyKey: ${ZONE}\n  whenUnsatisfiable: DoNotSchedule\n`;
  return `${app % 3 === 0 ? apart : ""}containers:
- env:
  - name: LOG_LEVEL
    value: info
  image: registry.example.com/studio/app-${app}:2026.12.1
  imagePullPolicy: IfNotPresent
  name: app
  ports:
  - containerPort: 8080
    protocol: TCP
  resources:
    limits:
      memory: 1Gi
    requests:
      cpu: ${100 + (app % 4) * 100}m
      memory: 512Mi
  terminationMessagePath: /dev/termination-log
  terminationMessagePolicy: File
dnsPolicy: ClusterFirst
restartPolicy: Always
schedulerName: default-scheduler
securityContext: {}
terminationGracePeriodSeconds: 30
${app % 3 === 1 ? spread : ""}`;
}

const namespace = (app) => `team-${app % 40}`;

const exportedDeployment = (app, replicas) => `- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: "{}"
    creationTimestamp: "2026-03-01T10:00:00Z"
    name: app-${app}
    namespace: ${namespace(app)}
    uid: ${uid(2, app)}
  spec:
    replicas: ${replicas}
    selector:
      matchLabels:
        app: app-${app}
    template:
      metadata:
        labels:
          app: app-${app}
      spec:
${indent(podSpec(app), 8)}`;

const tolerations = ["not-ready", "unreachable"].map(
  (key) =>
    `    - effect: NoExecute\n      key: node.kubernetes.io/${key}\n      operator: Exists\n      tolerationSeconds: 300\n`,
);
const conditions = ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"].map(
  (type) =>
    `    - lastProbeTime: null\n      lastTransitionTime: "2026-03-01T10:00:00Z"\n      status: "True"\n      type: ${type}\n`,
);

const exportedPod = (index, app, node) => `- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-03-01T10:00:00Z"
    generateName: app-${app}-5d8f7c9b6d-
    labels:
      app: app-${app}
      pod-template-hash: 5d8f7c9b6d
    name: app-${app}-5d8f7c9b6d-${index.toString(36).padStart(5, "x")}
    namespace: ${namespace(app)}
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: app-${app}-5d8f7c9b6d
      uid: ${uid(3, app)}
    resourceVersion: "${200000 + index}"
    uid: ${uid(4, index)}
  spec:
${indent(podSpec(app), 4)}    nodeName: node-${node}
    priority: 0
    serviceAccountName: default
    tolerations:
${tolerations.join("")}  status:
    conditions:
${conditions.join("")}    containerStatuses:
    - containerID: containerd://${String(index).padStart(64, "5e")}
      image: registry.example.com/studio/app-${app}:2026.12.1
      name: app
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-03-01T10:00:00Z"
    hostIP: 10.128.${node >> 8}.${node & 255}
    phase: Running
    qosClass: Burstable
    startTime: "2026-03-01T10:00:00Z"
`;

/** As `kubectl get nodes,pods,deployments -A -o yaml` prints it, in pieces: one text could not hold the largest. */
export function clusterExport({ nodes, pods, deployments }) {
  const replicas = pods / deployments;
  return [
    "apiVersion: v1\nitems:\n",
    ...times(nodes, exportedNode),
    ...times(pods, (index) => exportedPod(index, Math.floor(index / replicas), index % nodes)),
    ...times(deployments, (app) => exportedDeployment(app, replicas)),
    "kind: List\n",
  ];
}

/** Such an export with 30 Pods on each Node, in Deployments of 10 that each have a budget. */
export function budgetedExport(nodes) {
  const budgets = times(3 * nodes, (app) => budget(`app-${app}`, { maxUnavailable: 1 }, { namespace: namespace(app) }));
  return documents(clusterExport({ nodes, pods: 30 * nodes, deployments: 3 * nodes }).join(""), budgets);
}

/** A manifest that gives one Deployment of such an export another request. */
export function changedApp(app, cpu, metadata = { namespace: namespace(app) }) {
  const containers = [{ name: "app", image: "app:2", resources: { requests: { cpu } } }];
  const labels = { app: `app-${app}` };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  return object("apps/v1", "Deployment", { name: `app-${app}`, ...metadata }, { spec });
}

/** A KubeBlocks 0.7 Cluster with one replica in each zone, on the six Nodes of the example. */
export const legacyCluster = () => `apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata:
  name: orders
spec:
  clusterDefinitionRef: mysql
  terminationPolicy: Delete
  affinity:
    podAntiAffinity: Required
    topologyKeys:
    - topology.kubernetes.io/zone
  componentSpecs:
  - name: mysql
    componentDefRef: mysql
    replicas: 3
${example("one-per-zone").replace(/^[^]*?^---/m, "---")}`;
