// Builds a small running cluster with a past. The seed fixes the choices; the scheduler still breaks its ties by chance.
import { setTimeout as sleep } from "node:timers/promises";
import { object, storageClass } from "../objects.mjs";
import { applyAll, namespaced, randomNodes, tighten } from "../running/build.mjs";
import { cpuOf, isReady, ofKind } from "../running/live.mjs";
import { DEDICATED, POOLS, hasUpdates, isScalable, podSpec, randomWorkload } from "../running/random-workload.mjs";
import { loseNodes, settle } from "../running/settle.mjs";
import { PROVISIONER } from "../running/stand-ins.mjs";

const priorityClass = (name, value) =>
  object("scheduling.k8s.io/v1", "PriorityClass", { name }, { value, preemptionPolicy: value ? "Never" : undefined });

/** What all clusters share. No class preempts. */
export const LASTING = [
  priorityClass("standard", 0),
  priorityClass("urgent", 1000),
  object(
    "node.k8s.io/v1",
    "RuntimeClass",
    { name: "sandbox" },
    { handler: "sandbox", overhead: { podFixed: { cpu: "250m" } } },
  ),
  storageClass("growing", PROVISIONER, "WaitForFirstConsumer", { allowVolumeExpansion: true }),
  storageClass("zonal", PROVISIONER, "WaitForFirstConsumer", {
    metadata: { name: "zonal", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
  }),
];

function randomLimitRange(world) {
  const limits = world.dice.pick(
    { defaultRequest: { cpu: "250m" } },
    { defaultRequest: { cpu: "100m" }, default: { memory: "512Mi" } },
    { default: { cpu: "1" } },
    { defaultRequest: { cpu: "100m" }, max: { cpu: "1500m" } },
  );
  return namespaced(world, "v1", "LimitRange", "defaults", { limits: [{ type: "Container", ...limits }] });
}

/** A quota with little or nothing left. */
function randomQuota(world, objects) {
  const { pick, weighted } = world.dice;
  const [pods, claims] = [ofKind(objects, "Pod"), ofKind(objects, "PersistentVolumeClaim").length];
  const cpu = (counted) => `${cpuOf(counted) + pick(0, 100, 250, 500, 1000, 2000)}m`;
  const unclassed = pods.filter(({ spec }) => !spec.priorityClassName);
  const scopeSelector = { matchExpressions: [{ scopeName: "PriorityClass", operator: "DoesNotExist" }] };
  const spec = weighted([
    [5, { hard: { [pick("requests.cpu", "requests.cpu", "cpu")]: cpu(pods) } }],
    [3, { hard: { [pick("pods", "count/pods")]: `${pods.length + pick(0, 0, 1, 2)}` } }],
    [1, { hard: { "limits.memory": `${512 * (pods.length + pick(0, 1, 4))}Mi` } }],
    [1, { hard: { "requests.cpu": cpu(pods) }, scopes: ["NotBestEffort"] }],
    [1, { hard: { "requests.cpu": cpu(unclassed) }, scopeSelector }],
    [claims && 3, { hard: { persistentvolumeclaims: `${claims + pick(0, 1)}` } }],
    [claims && 2, { hard: { "requests.storage": `${10 * (claims + pick(0, 1))}Gi` } }],
  ]);
  return namespaced(world, "v1", "ResourceQuota", "team", spec);
}

function randomAutoscaler(world, { apiVersion, kind, metadata: { name }, spec: { replicas } }) {
  return namespaced(world, "autoscaling/v2", "HorizontalPodAutoscaler", `${name}-scaler`, {
    scaleTargetRef: { apiVersion, kind, name },
    minReplicas: Math.max(1, replicas - world.dice.pick(0, 0, 1)),
    maxReplicas: replicas + world.dice.pick(3, 6),
  });
}

/** The odds of each thing that may have happened since the cluster was built. Each says what it did, if anything. */
const PAST = [
  [
    0.22,
    async function earlierUpdate(cluster, world) {
      const { dice, workloads } = world;
      const manifest = dice.pick(...workloads.filter(hasUpdates));
      world.rolledOver = structuredClone(manifest);
      const [app] = podSpec(manifest).containers;
      app.image = "example.com/app:1.1";
      const cpu = dice.pick(undefined, "750m", "1", "1250m", "20");
      if (cpu) app.resources.requests = { ...app.resources.requests, cpu };
      // The controller orders revisions by their age in whole seconds.
      await sleep(1000);
      await applyAll(cluster, [manifest]);
      return `${manifest.metadata.name} was updated${cpu ? ` to ${cpu} CPU` : ""}`;
    },
  ],
  [
    0.15,
    async function scaled(cluster, { dice, workloads }) {
      const manifest = dice.pick(...workloads.filter(isScalable));
      if (!manifest) return;
      const replicas = (manifest.spec.replicas ?? 1) + dice.pick(1, 1, 2);
      await cluster.patch(manifest, { spec: { replicas } });
      return `${manifest.metadata.name} was scaled to ${replicas}`;
    },
  ],
  [
    0.1,
    async function patched(cluster, { dice, workloads }) {
      const manifest = dice.pick(...workloads.filter(hasUpdates));
      const [words, spec] = dice.pick(
        ["a nodeSelector", { nodeSelector: { pool: POOLS[0] } }],
        ["a toleration", { tolerations: [DEDICATED] }],
        ["a request", { containers: [{ name: "app", resources: { requests: { cpu: "300m" } } }] }],
      );
      await cluster.patch(manifest, { spec: { template: { spec } } });
      return `${manifest.metadata.name} was patched with ${words}`;
    },
  ],
  [
    0.12,
    async function crashing(cluster, { dice }) {
      const pod = dice.pick(
        ...ofKind(await cluster.list(), "Pod").filter((pod) => isReady(pod) && pod.spec.restartPolicy === "Always"),
      );
      if (!pod) return;
      await cluster.crash(pod);
      return `a pod of ${pod.metadata.labels.app} crashes`;
    },
  ],
  [
    0.08,
    async function deadNode(cluster, { dice, nodes, quota }) {
      // Whether a quota still counts an evicted pod depends on the clock, and a replay has another.
      if (quota || nodes.length < 3) return;
      const { name } = dice.pick(...nodes).metadata;
      await loseNodes(cluster, [name]);
      return `${name} is unreachable`;
    },
  ],
];

/** Gives the settled `objects`, the manifests as their authors last wrote them, and the `past` in words. */
export async function buildWorld(cluster, seed, namespace, dice) {
  const world = { dice, namespace, nodes: randomNodes(seed, dice), workloads: [], past: [] };
  dice.some(1, 4, () => world.workloads.push(randomWorkload(world)));
  const home = await cluster.create(object("v1", "Namespace", { name: namespace }));
  const limitRange = dice.maybe(0.18, () => randomLimitRange(world));
  const services = world.workloads
    .filter(() => dice.chance(0.3))
    .map(({ metadata: { name } }) =>
      namespaced(world, "v1", "Service", name, { clusterIP: "None", selector: { app: name } }),
    );
  const account = namespaced(world, "v1", "ServiceAccount", "default");
  await Promise.all([account, ...world.nodes, ...services, limitRange].filter(Boolean).map(cluster.create));

  const created = world.workloads.filter(() => dice.chance(0.12));
  world.past.push(...created.map(({ metadata }) => `${metadata.name} was made without apply`));
  await Promise.all(created.map(cluster.create));
  await applyAll(
    cluster,
    world.workloads.filter((manifest) => !created.includes(manifest)),
  );
  const { objects } = await settle(cluster);

  await tighten(cluster, world, ofKind(objects, "Pod"));
  world.quota = dice.maybe(0.27, () => randomQuota(world, objects));
  const scaled = dice.maybe(0.2, () => dice.pick(...world.workloads.filter(isScalable)));
  world.autoscaler = scaled && randomAutoscaler(world, scaled);
  await applyAll(cluster, [world.quota, world.autoscaler].filter(Boolean));
  if (dice.chance(0.17)) {
    const [mode, level] = dice.weighted([
      [6, ["enforce", "baseline"]],
      [1, ["enforce", "restricted"]],
      [2, ["warn", "restricted"]],
    ]);
    await cluster.patch(home, { metadata: { labels: { [`pod-security.kubernetes.io/${mode}`]: level } } });
    world.hasPodSecurity = true;
  }
  world.objects = (await settle(cluster)).objects;

  for (const [odds, happen] of PAST) {
    const words = dice.chance(odds) && (await happen(cluster, world));
    if (!words) continue;
    world.past.push(words);
    world.objects = (await settle(cluster)).objects;
  }
  return world;
}
