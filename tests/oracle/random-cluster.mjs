// A small random cluster and one workload, the same for the same seed. Few values are used, so that rules often meet.
import { HOSTNAME, PREFERRED, REQUIRED, UNSCHEDULABLE, ZONE, object, storageClass } from "./objects.mjs";

const ZONES = ["a", "b", "c"];
const APPS = ["web", "db", "cache"];

/** What all clusters share. A namespace cannot be deleted without its controller. */
export const LASTING = [
  ...["red", "blue", "limited"].map((name) =>
    object("v1", "Namespace", { name, labels: { team: name === "blue" ? "data" : "games" } }),
  ),
  object(
    "v1",
    "LimitRange",
    { name: "defaults", namespace: "limited" },
    { spec: { limits: [{ type: "Container", default: { cpu: "1" }, defaultRequest: { memory: "300Mi" } }] } },
  ),
  object(
    "node.k8s.io/v1",
    "RuntimeClass",
    { name: "sandbox" },
    { handler: "sandbox", overhead: { podFixed: { cpu: "250m", memory: "120Mi" } } },
  ),
  storageClass("local", "kubernetes.io/no-provisioner", "WaitForFirstConsumer"),
  storageClass("immediate", "csi.example.com", "Immediate"),
  storageClass("zonal", "csi.example.com", "WaitForFirstConsumer", {
    allowedTopologies: [{ matchLabelExpressions: [{ key: ZONE, values: ["a", "b"] }] }],
  }),
];

export function randomCluster(seed, { random, below, pick, maybe, some }) {
  const nodeNames = some(2, 8, (at) => `s${seed}-n${at}`);
  const namespace = pick("red", "red", "red", "blue", "limited");

  function node(name) {
    const unschedulable = maybe(0.08, () => true);
    const effect = pick("NoSchedule", "NoExecute", "PreferNoSchedule", "PreferNoSchedule");
    const taints = [
      maybe(0.2, () => ({ key: pick("gpu", "spot"), value: pick("yes", ""), effect })),
      // The node controller would add it.
      unschedulable && { key: UNSCHEDULABLE, effect: "NoSchedule" },
    ];
    const labels = {
      [HOSTNAME]: maybe(0.97, () => name),
      [ZONE]: maybe(0.9, () => pick(...ZONES)),
      disk: maybe(0.7, () => pick("ssd", "hdd")),
      rank: maybe(0.6, () => pick("1", "02", "30", "x")),
    };
    const allocatable = {
      cpu: pick("1", "2", "3920m", "8", "16"),
      memory: pick("2Gi", "4G", "7901360Ki", "32Gi"),
      pods: pick("2", "4", "110", "110", "110"),
      "ephemeral-storage": maybe(0.8, () => pick("2Gi", "50Gi")),
      "example.com/gpu": maybe(0.4, () => pick("1", "2")),
    };
    const spec = { unschedulable, taints: taints.filter(Boolean) };
    return object("v1", "Node", { name, labels }, { spec, status: { allocatable, capacity: allocatable } });
  }

  const nodeTest = () =>
    pick(
      { key: ZONE, operator: pick("In", "NotIn"), values: [pick(...ZONES), pick(...ZONES)] },
      { key: "disk", operator: pick("In", "NotIn"), values: [pick("ssd", "hdd")] },
      { key: pick("disk", "rank"), operator: pick("Exists", "Exists", "DoesNotExist") },
      { key: "rank", operator: pick("Gt", "Lt"), values: [pick("1", "10")] },
    );
  const nameTest = () => ({ key: "metadata.name", operator: pick("In", "In", "NotIn"), values: [pick(...nodeNames)] });
  const nodeTerm = () =>
    maybe(0.15, () => ({ matchFields: some(1, 2, nameTest) })) ?? { matchExpressions: some(1, 2, nodeTest) };
  const selector = () =>
    pick(
      { matchLabels: { app: pick(...APPS) } },
      { matchLabels: { app: pick(...APPS) } },
      { matchExpressions: [{ key: "app", operator: pick("In", "NotIn"), values: [pick(...APPS), pick(...APPS)] }] },
      pick({}, { matchExpressions: [{ key: "app", operator: "Exists" }] }),
    );
  const podTerm = () => ({
    labelSelector: selector(),
    topologyKey: pick(HOSTNAME, HOSTNAME, ZONE, "disk"),
    namespaces: maybe(0.12, () => [pick("red", "blue")]),
    namespaceSelector: maybe(0.12, () => pick({}, { matchLabels: { team: pick("data", "games") } })),
    [pick("matchLabelKeys", "mismatchLabelKeys")]: maybe(0.15, () => ["track"]),
  });
  const podTerms = (required, preferred) => ({
    [REQUIRED]: maybe(required, () => some(1, 2, podTerm)),
    [PREFERRED]: maybe(preferred, () => some(1, 2, () => ({ weight: 1 + below(100), podAffinityTerm: podTerm() }))),
  });

  function spread(topologyKey, app) {
    const whenUnsatisfiable = pick("DoNotSchedule", "ScheduleAnyway");
    return {
      topologyKey,
      whenUnsatisfiable,
      maxSkew: pick(1, 1, 2),
      labelSelector: pick({ matchLabels: { app } }, selector()),
      matchLabelKeys: maybe(0.15, () => ["track"]),
      minDomains: maybe(whenUnsatisfiable === "DoNotSchedule" ? 0.2 : 0, () => pick(2, 4)),
      nodeAffinityPolicy: maybe(0.25, () => pick("Honor", "Ignore")),
      nodeTaintsPolicy: maybe(0.3, () => pick("Honor", "Ignore")),
    };
  }

  function container(name) {
    const amounts = {
      cpu: maybe(0.65, () => pick("0", "50m", "0.25", "500m", "500m", "1", "1500m")),
      memory: maybe(0.65, () => pick("64Mi", "500M", "1Gi", "1.5Gi", "1e9")),
      "ephemeral-storage": maybe(0.06, () => "1.5Gi"),
    };
    const gpu = maybe(0.05, () => ({ "example.com/gpu": "1" }));
    const port = () => ({
      containerPort: 80,
      hostPort: pick(8080, 8080, 9090),
      protocol: pick("TCP", "TCP", "UDP"),
      hostIP: maybe(0.3, () => pick("10.0.0.1", "10.0.0.2")),
    });
    const resources = random() < 0.2 ? { limits: { ...amounts, ...gpu } } : { requests: amounts, limits: gpu };
    return { name, image: "app", resources, ports: maybe(name === "c1" ? 0 : 0.15, () => [port()]) };
  }

  const labels = () => ({ app: pick(...APPS), track: maybe(0.6, () => pick("stable", "canary")) });
  const commonSpec = (rules) => ({
    containers: some(1, 2, (at) => container(`c${at}`)),
    initContainers: maybe(0.2, () =>
      some(1, 2, (at) => ({ ...container(`i${at}`), restartPolicy: maybe(0.5, () => "Always") })),
    ),
    resources: maybe(0.07, () => ({ [pick("requests", "limits")]: pick({ cpu: "3" }, { cpu: "3", memory: "3Gi" }) })),
    runtimeClassName: maybe(0.05, () => "sandbox"),
    affinity: {
      podAffinity: podTerms(0.12 * rules, 0.25 * rules),
      podAntiAffinity: podTerms(0.25 * rules, 0.3 * rules),
    },
  });

  const storage = [];
  function volume(name, rest) {
    const place = pick(
      { key: ZONE, operator: "In", values: [pick(...ZONES)] },
      { key: HOSTNAME, operator: "In", values: [pick(...nodeNames)] },
    );
    const nodeAffinity = maybe(0.7, () => ({ required: { nodeSelectorTerms: [{ matchExpressions: [place] }] } }));
    const spec = {
      capacity: { storage: pick("1Gi", "5Gi", "20Gi") },
      hostPath: { path: "/data" },
      nodeAffinity,
      ...rest,
    };
    const zone = maybe(0.25, () => ({ [ZONE]: pick("a", "b", "a__c") }));
    storage.push(object("v1", "PersistentVolume", { name, labels: zone }, { spec }));
  }
  function claim(at) {
    const name = `s${seed}-data${at}`;
    const state = pick("bound", "bound", "bound", "local", "local", "zonal", "zonal", "immediate", "missing");
    const accessModes = [state === "bound" ? pick("ReadWriteOnce", "ReadWriteOncePod") : "ReadWriteOnce"];
    const storageClassName = state === "bound" || state === "missing" ? "immediate" : state;
    const spec = { accessModes, storageClassName, resources: { requests: { storage: pick("1Gi", "5Gi") } } };
    if (state === "bound") volume(name, { accessModes, storageClassName, claimRef: { namespace, name } });
    if (state === "local") some(0, 4, (free) => volume(`${name}-${free}`, { accessModes, storageClassName }));
    // The volume controller would write the annotation.
    const annotations = state === "bound" ? { "pv.kubernetes.io/bind-completed": "yes" } : undefined;
    const metadata = { name: state === "missing" ? `${name}-other` : name, namespace, annotations };
    storage.push(
      object("v1", "PersistentVolumeClaim", metadata, { spec: { ...spec, volumeName: annotations && name } }),
    );
    return { name: `v${at}`, persistentVolumeClaim: { claimName: name }, isBound: state === "bound" };
  }
  const claims = maybe(0.25, () => some(1, 2, claim)) ?? [];
  const mounts = (claims) => claims.map(({ name, persistentVolumeClaim }) => ({ name, persistentVolumeClaim }));

  const running = some(0, 10, (at) => {
    const metadata = {
      name: `s${seed}-p${at}`,
      namespace: pick(namespace, namespace, "red", "blue"),
      labels: labels(),
    };
    const shared = claims.filter(({ isBound }) => isBound && metadata.namespace === namespace && random() < 0.1);
    const spec = { ...commonSpec(0.4), nodeName: pick(...nodeNames), volumes: mounts(shared) };
    return { pod: object("v1", "Pod", metadata, { spec }), isTerminating: random() < 0.1 };
  });

  const own = labels();
  const spec = { ...commonSpec(1), volumes: mounts(claims), nodeSelector: maybe(0.1, () => ({ disk: "ssd" })) };
  spec.affinity.nodeAffinity = {
    [REQUIRED]: maybe(0.25, () => ({ nodeSelectorTerms: some(1, 2, nodeTerm) })),
    [PREFERRED]: maybe(0.3, () => some(1, 2, () => ({ weight: 1 + below(100), preference: nodeTerm() }))),
  };
  spec.topologySpreadConstraints = [HOSTNAME, ZONE].flatMap((key) => maybe(0.25, () => spread(key, own.app)) ?? []);
  spec.tolerations = maybe(0.3, () => [
    pick({ operator: "Exists" }, { key: pick("gpu", "spot"), operator: "Exists" }, { key: "gpu", value: "yes" }),
  ]);
  const service = (at) =>
    object(
      "v1",
      "Service",
      { name: `s${seed}-service${at}`, namespace },
      { spec: { clusterIP: "None", selector: pick({ app: pick(own.app, pick(...APPS)) }, { track: "stable" }) } },
    );

  return {
    others: [...storage, ...some(0, 2, service)],
    nodes: nodeNames.map(node),
    running,
    workload: { kind: pick("Pod", "ReplicaSet", "ReplicaSet", "StatefulSet"), name: `s${seed}`, namespace },
    template: { metadata: { labels: own }, spec },
    // Without the volume controller, a pod with a waiting claim is never bound.
    replicas: claims.every(({ isBound }) => isBound) ? 3 : 1,
  };
}
