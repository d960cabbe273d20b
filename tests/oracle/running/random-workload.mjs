// Random manifests of workloads, and the rules and strategies that a change may later give them.
import { HOSTNAME, PREFERRED, REQUIRED, UNREACHABLE, ZONE, object } from "../objects.mjs";

export const POOLS = ["general", "fast"];
export const DEDICATED = { key: "dedicated", value: "batch", effect: "NoSchedule" };

/** The names have no dash, so that a pod's name tells its workload. */
const NAMES = {
  Deployment: ["web", "api", "cart", "search", "mail"],
  StatefulSet: ["db", "queue", "cache", "ledger", "index"],
  DaemonSet: ["agent", "logs", "proxy", "probe", "dns"],
  Job: ["etl", "backup", "report", "train", "sweep"],
  Pod: ["solo", "debug", "tool", "shell", "relay"],
};
const REVISION_LABELS = { Deployment: "pod-template-hash", StatefulSet: "controller-revision-hash" };

export const hasNameFor = (kind, { workloads }) =>
  workloads.filter((other) => other.kind === kind).length < NAMES[kind].length;
export const podSpec = ({ kind, spec }) => (kind === "Pod" ? spec : spec.template.spec);
export const container = (name, cpu) => ({ name, image: `example.com/${name}:1`, resources: { requests: { cpu } } });

function selecting({ kind, metadata }, { maybe }, odds) {
  const matchLabelKeys = REVISION_LABELS[kind] && maybe(odds, () => [REVISION_LABELS[kind]]);
  return { labelSelector: { matchLabels: { app: metadata.name } }, matchLabelKeys };
}
const described = (rule, { topologyKey, matchLabelKeys }) =>
  `${rule} by ${topologyKey === ZONE ? "zone" : "node"}${matchLabelKeys ? " with matchLabelKeys" : ""}`;

/** Each sets a rule in a manifest, and names it. */
export const RULES = {
  antiAffinity(manifest, { dice }) {
    const term = { topologyKey: dice.pick(HOSTNAME, HOSTNAME, HOSTNAME, ZONE), ...selecting(manifest, dice, 0.25) };
    podSpec(manifest).affinity = { podAntiAffinity: { [REQUIRED]: [term] } };
    return described("required anti-affinity", term);
  },
  preferredAntiAffinity(manifest, { dice }) {
    const podAffinityTerm = { topologyKey: dice.pick(HOSTNAME, ZONE), ...selecting(manifest, dice, 0) };
    podSpec(manifest).affinity = { podAntiAffinity: { [PREFERRED]: [{ weight: 100, podAffinityTerm }] } };
    return described("preferred anti-affinity", podAffinityTerm);
  },
  neighbour(manifest, { dice, workloads }) {
    const other = dice.pick(...workloads.filter(({ metadata }) => metadata.name !== manifest.metadata.name));
    if (!other) return;
    const [rule, topologyKey] = dice.pick(["podAntiAffinity", HOSTNAME], ["podAffinity", ZONE]);
    podSpec(manifest).affinity = { [rule]: { [REQUIRED]: [{ topologyKey, ...selecting(other, dice, 0) }] } };
    return `${rule} to ${other.metadata.name}`;
  },
  spread(manifest, { dice }) {
    const constraint = {
      topologyKey: dice.pick(ZONE, ZONE, HOSTNAME),
      maxSkew: dice.pick(1, 1, 1, 2),
      whenUnsatisfiable: dice.chance(0.8) ? "DoNotSchedule" : "ScheduleAnyway",
      nodeTaintsPolicy: dice.maybe(0.2, () => "Honor"),
      ...selecting(manifest, dice, 0.45),
    };
    podSpec(manifest).topologySpreadConstraints = [constraint];
    return described(`a ${constraint.whenUnsatisfiable} spread`, constraint);
  },
  nodeSelector(manifest, { dice, nodes }) {
    const [key, { metadata }] = [dice.pick("pool", "pool", "pool", ZONE), dice.pick(...nodes)];
    podSpec(manifest).nodeSelector = { [key]: metadata.labels[key] };
    return `a nodeSelector for ${metadata.labels[key]}`;
  },
  toleration(manifest, { dice }) {
    const [words, toleration] = dice.weighted([
      [6, ["the dedicated taint", DEDICATED]],
      [manifest.kind === "DaemonSet" ? 6 : 1, ["every taint", { operator: "Exists" }]],
      [1, ["unreachable nodes", { key: UNREACHABLE, operator: "Exists", effect: "NoExecute" }]],
    ]);
    podSpec(manifest).tolerations = [toleration];
    return `a toleration of ${words}`;
  },
  hostPort(manifest, { dice }) {
    const port = dice.pick(8080, 9090, 9100, 9200);
    podSpec(manifest).containers[0].ports = [{ containerPort: port, hostPort: port }];
    return "a host port";
  },
  priorityClass(manifest, { dice }) {
    return `the PriorityClass ${(podSpec(manifest).priorityClassName = dice.pick("standard", "urgent"))}`;
  },
  runtimeClass(manifest) {
    return `the RuntimeClass ${(podSpec(manifest).runtimeClassName = "sandbox")}`;
  },
  sidecar(manifest, { dice }) {
    const { containers } = podSpec(manifest);
    const cpu = dice.pick("50m", "250m", undefined);
    containers[1] = container("sidecar", cpu);
    return `a sidecar with ${cpu ?? "no request"}`;
  },
};

/** The odds of each rule in a new workload. A DaemonSet has none of those about other pods. */
const ABOUT_PODS = { preferredAntiAffinity: 0.15, neighbour: 0.06, antiAffinity: 0.22, spread: 0.3 };
const ABOUT_ITSELF = {
  nodeSelector: 0.18,
  toleration: 0.25,
  hostPort: 0.1,
  priorityClass: 0.12,
  runtimeClass: 0.07,
  sidecar: 0.12,
};
export const rulesFor = ({ kind }) => Object.entries({ ...(kind === "DaemonSet" ? {} : ABOUT_PODS), ...ABOUT_ITSELF });

const rolling = (rollingUpdate) => ({ type: "RollingUpdate", rollingUpdate });
const STRATEGIES = {
  Deployment: [
    [2, { type: "Recreate" }],
    [3, rolling({ maxUnavailable: 1 })],
    [3, rolling({ maxSurge: 0, maxUnavailable: 1 })],
    [2, rolling({ maxSurge: 1, maxUnavailable: 0 })],
    [1, rolling({ maxSurge: "100%", maxUnavailable: 0 })],
    [1, rolling({ maxSurge: "50%", maxUnavailable: "50%" })],
  ],
  StatefulSet: [
    [1, { type: "OnDelete" }],
    [1, rolling({ partition: 0 })],
    [3, rolling({ partition: 1 })],
    [1, rolling({ partition: 2 })],
  ],
  DaemonSet: [
    [1, { type: "OnDelete" }],
    [2, rolling({ maxUnavailable: 2 })],
    [2, rolling({ maxUnavailable: "50%" })],
    [4, rolling({ maxSurge: 1, maxUnavailable: 0 })],
    [1, rolling({ maxSurge: "50%", maxUnavailable: 0 })],
  ],
};
export const strategyKey = ({ kind }) => (kind === "Deployment" ? "strategy" : "updateStrategy");
export const hasUpdates = ({ kind }) => kind in STRATEGIES;
export const isScalable = ({ kind }) => kind === "Deployment" || kind === "StatefulSet";

export function setStrategy(manifest, { dice }) {
  const strategy = structuredClone(dice.weighted(STRATEGIES[manifest.kind]));
  manifest.spec[strategyKey(manifest)] = strategy;
  return Object.entries(strategy.rollingUpdate ?? { type: strategy.type })
    .map((entry) => entry.join(" "))
    .join(" and ");
}

/** How many replicas its own rules allow, roughly: most clusters should start healthy. */
function room(spec, nodes) {
  const open = nodes.filter(
    ({ metadata, spec: { taints } }) =>
      (!taints || spec.tolerations) &&
      Object.entries(spec.nodeSelector ?? {}).every(([key, value]) => metadata.labels[key] === value),
  );
  const key = spec.affinity?.podAntiAffinity?.[REQUIRED]?.[0].topologyKey ?? (spec.containers[0].ports && HOSTNAME);
  return key ? Math.max(1, new Set(open.map(({ metadata }) => metadata.labels[key])).size) : Infinity;
}

function kindSpec(kind, name, { pick, maybe }) {
  const selector = { matchLabels: { app: name } };
  if (kind === "Deployment") return { selector, replicas: pick(1, 2, 2, 3, 3, 4, 5, 6) };
  if (kind === "DaemonSet") return { selector };
  if (kind === "Job")
    return {
      parallelism: pick(1, 2),
      completions: maybe(0.5, () => pick(2, 10)),
      backoffLimit: maybe(0.25, () => 0),
      podReplacementPolicy: maybe(0.2, () => "Failed"),
    };
  const claim = () => ({
    metadata: { name: "data" },
    spec: {
      accessModes: ["ReadWriteOnce"],
      storageClassName: pick("zonal", "growing", undefined),
      resources: { requests: { storage: "10Gi" } },
    },
  });
  return {
    selector,
    serviceName: name,
    replicas: pick(1, 2, 3, 3, 4),
    podManagementPolicy: pick("Parallel", "Parallel", "OrderedReady", undefined, undefined),
    volumeClaimTemplates: maybe(0.5, () => [claim()]),
  };
}

export function randomWorkload(world) {
  const { dice, namespace, nodes, workloads } = world;
  const others = workloads.length
    ? [
        [1.2, "Job"],
        [1, "Pod"],
      ]
    : [];
  const kind = dice.weighted([[5, "Deployment"], [3, "StatefulSet"], [1.8, "DaemonSet"], ...others]);
  const name = NAMES[kind][workloads.filter((other) => other.kind === kind).length];
  const labels = { app: name };
  const app = container("app", dice.pick("100m", "250m", "250m", "500m", "500m", "1"));
  app.resources.requests.memory = dice.maybe(0.5, () => "256Mi");
  app.resources.limits = dice.maybe(0.3, () => ({ memory: "512Mi" }));
  if (dice.chance(0.07)) app.resources = {};
  // A pod on a lost node holds its quota for the grace period.
  const spec = {
    containers: [app],
    terminationGracePeriodSeconds: 1,
    restartPolicy: kind === "Job" ? "Never" : undefined,
  };

  const manifest =
    kind === "Pod"
      ? object("v1", kind, { name, namespace, labels }, { spec })
      : object(
          kind === "Job" ? "batch/v1" : "apps/v1",
          kind,
          { name, namespace },
          {
            spec: { ...kindSpec(kind, name, dice), template: { metadata: { labels }, spec } },
          },
        );
  for (const [rule, odds] of rulesFor(manifest)) if (dice.chance(odds)) RULES[rule](manifest, world);
  if (hasUpdates(manifest) && dice.chance(kind === "StatefulSet" ? 0.3 : 0.5)) setStrategy(manifest, world);
  if (isScalable(manifest) && dice.chance(0.92))
    manifest.spec.replicas = Math.min(manifest.spec.replicas, room(spec, nodes));
  return manifest;
}
