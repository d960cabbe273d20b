// Builds a small running cluster with budgets and priorities. The scheduler still breaks its ties by chance.
import { UNSCHEDULABLE, collection, object, path, storageClass } from "../objects.mjs";
import { applyAll, namespaced, randomNodes, tighten } from "../running/build.mjs";
import { isPlaced, isReady, ofKind } from "../running/live.mjs";
import { container, isScalable, podSpec, randomWorkload } from "../running/random-workload.mjs";
import { settle } from "../running/settle.mjs";
import { LOCAL, PROVISIONER } from "../running/stand-ins.mjs";
import { randomBudgets } from "./random-budget.mjs";

const priorityClass = (name, value, rest) =>
  object("scheduling.k8s.io/v1", "PriorityClass", { name }, { value, ...rest });
const DEFAULT_CLASS = priorityClass("usual", 300, { globalDefault: true });

/** What all clusters share. */
export const LASTING = [
  priorityClass("spare", -5),
  priorityClass("low", 100),
  priorityClass("mid", 500),
  priorityClass("high", 1000),
  priorityClass("patient", 2000, { preemptionPolicy: "Never" }),
  priorityClass("top", 5000),
  ...["zonal", LOCAL].map((name) => storageClass(name, PROVISIONER, "WaitForFirstConsumer")),
];

const IGNORE_DISRUPTION = {
  rules: [{ action: "Ignore", onPodConditions: [{ type: "DisruptionTarget", status: "True" }] }],
};
const FAIL_ON_EXIT_CODE = { rules: [{ action: "FailJob", onExitCodes: { operator: "In", values: [42] } }] };

/** One of the usual random workloads, with what matters to an eviction drawn afresh. */
export function randomEvictable(world, classes, kinds) {
  const { dice, workloads } = world;
  // The first two are always of a kind that moves.
  const isWanted = (drawn) =>
    kinds?.includes(drawn.kind) ??
    (workloads.length < 2 ? isScalable(drawn) : drawn.kind !== "Pod" || dice.chance(0.5));
  let manifest;
  do manifest = randomWorkload(world);
  while (!manifest.metadata.name || !isWanted(manifest));
  const [{ kind, spec }, pod] = [manifest, podSpec(manifest)];

  pod.priorityClassName = dice.pick(...classes);
  delete pod.runtimeClassName;
  if (dice.chance(0.1)) pod.tolerations = [...(pod.tolerations ?? []), { key: UNSCHEDULABLE, operator: "Exists" }];
  if (dice.chance(0.1)) pod.volumes = [{ name: "scratch", emptyDir: {} }];
  for (const spread of pod.topologySpreadConstraints ?? []) spread.nodeTaintsPolicy = dice.pick("Honor", undefined);
  for (const claim of spec.volumeClaimTemplates ?? []) claim.spec.storageClassName = dice.pick("zonal", "zonal", LOCAL);
  if (kind === "Job") {
    // A Job waits twice as long after each failure, so a high limit would take minutes.
    spec.backoffLimit = dice.pick(0, 0, 1, 1, 2, undefined);
    spec.podFailurePolicy = dice.maybe(0.4, () => dice.pick(IGNORE_DISRUPTION, IGNORE_DISRUPTION, FAIL_ON_EXIT_CODE));
    if (spec.podFailurePolicy) delete spec.podReplacementPolicy;
  }
  return manifest;
}

function finishedJob(world) {
  const spec = { restartPolicy: "Never", containers: [container("app", "100m")] };
  return namespaced(world, "batch/v1", "Job", "migrate", {
    template: { metadata: { labels: { app: "migrate" } }, spec },
  });
}

/** Start times decide between victims. Some clusters have ties, and others none. */
async function backdate(cluster, { dice }, pods) {
  const minutes = dice.pick(1, 3, 100_000, 100_000);
  const startTime = () => new Date(Date.UTC(2025, 0, 1, 0, dice.below(minutes))).toISOString().replace(".000", "");
  await Promise.all(pods.map((pod) => cluster.backdate(pod, startTime())));
}

async function addPast(cluster, { dice, workloads }, pods) {
  const serving = pods.filter((pod) => isReady(pod) && pod.spec.restartPolicy === "Always");
  const crashing = serving.length && dice.chance(0.25) ? dice.some(1, 2, () => dice.pick(...serving)) : [];
  await Promise.all(crashing.map(cluster.crash));
  if (!dice.chance(0.2)) return;
  // In a tight cluster these stay Pending.
  const manifest = dice.pick(...workloads.filter(isScalable));
  manifest.spec.replicas += dice.pick(1, 2);
  await applyAll(cluster, [manifest]);
}

/**
 * Gives the settled `objects`, and the manifests as they were last applied. Each workload names one of the priority
 * `classes`, and each node has one of the `spare` amounts of CPU left.
 */
export async function buildWorld(cluster, { seed, namespace, dice }, { classes, spare, fewestWorkloads }) {
  const world = { dice, namespace, nodes: randomNodes(seed, dice, 3), workloads: [] };
  dice.some(fewestWorkloads, fewestWorkloads + 3, () => world.workloads.push(randomEvictable(world, classes)));
  world.finished = dice.maybe(0.15, () => finishedJob(world));
  if (world.finished) world.workloads.push(world.finished);

  // The last seed may have left it, or not. Admission would refuse it for a moment after its deletion.
  if (classes.some(Boolean) && dice.chance(0.3)) await cluster.api("POST", collection(DEFAULT_CLASS), DEFAULT_CLASS);
  else await cluster.api("DELETE", path(DEFAULT_CLASS));
  await cluster.create(object("v1", "Namespace", { name: namespace }));
  const account = namespaced(world, "v1", "ServiceAccount", "default");
  await Promise.all([account, ...world.nodes, ...randomBudgets(world)].map(cluster.create));
  await applyAll(cluster, world.workloads);

  const placed = ofKind((await settle(cluster)).objects, "Pod").filter(isPlaced);
  const isFinishing = ({ metadata }) => metadata.labels.app === world.finished?.metadata.name;
  const pods = placed.filter((pod) => !isFinishing(pod));
  await Promise.all(placed.filter(isFinishing).map(cluster.finish));
  await tighten(cluster, world, pods, spare);
  await addPast(cluster, world, pods);
  await backdate(cluster, world, pods);
  return { ...world, objects: (await settle(cluster)).objects };
}
