// Records whom the real scheduler preempts when a manifest is applied to a random full cluster, a seed each.
// Usage: ./dev oracle preemption [RUNS] [FIRST SEED]. CLUSTERS says how many run at once.
import { seededDice } from "../dice.mjs";
import { recordSeeds } from "../recordings.mjs";
import { applyAll } from "../running/build.mjs";
import { hasEnded, isVictim, ofKind, podsOf, workloadsOf } from "../running/live.mjs";
import { progress } from "../running/progress.mjs";
import { hasNameFor, isScalable, podSpec } from "../running/random-workload.mjs";
import { settle } from "../running/settle.mjs";
import { LASTING, buildWorld, randomEvictable } from "./random-world.mjs";

const CLASSES = [undefined, undefined, "spare", "low", "low", "mid", "mid", "high", "patient"];
const SPARE = [[0], [0, 0, 100], [0, 0, 100, 250], [0, 100, 250, 500]];

function scaleUp({ dice, workloads, objects }) {
  const priorityOf = ({ metadata }) =>
    ofKind(objects, "Pod").find((pod) => pod.metadata.labels.app === metadata.name)?.spec.priority ?? 0;
  const [manifest] = workloads.filter(isScalable).sort((one, other) => priorityOf(other) - priorityOf(one));
  manifest.spec.replicas += dice.pick(1, 1, 2, 3);
  return { manifest, words: `${manifest.metadata.name} is scaled to ${manifest.spec.replicas}` };
}

function newWorkload(world, kind) {
  const { dice } = world;
  const classes = ["top", "top", "top", "high", "high", "mid", "mid", "patient", undefined, "system-cluster-critical"];
  const manifest = randomEvictable(world, classes, [kind]);
  if (kind === "Deployment") manifest.spec.replicas = Math.min(manifest.spec.replicas, dice.pick(1, 1, 2, 3, 4));
  return {
    manifest,
    words: `${kind} ${manifest.metadata.name} comes with the class ${podSpec(manifest).priorityClassName ?? "unset"}`,
  };
}

/** A bare Pod that is preempted is gone, and a Job that has ended wants no pod. */
function counts(before, objects) {
  const workloads = [
    ...workloadsOf(objects).filter(({ kind }) => kind !== "Pod"),
    ...ofKind(workloadsOf(before), "Pod"),
  ];
  const earlier = workloadsOf(before)
    .filter(hasEnded)
    .map(({ metadata }) => metadata.uid);
  return workloads
    .filter(({ metadata }) => !earlier.includes(metadata.uid))
    .map((workload) => {
      const {
        kind,
        metadata: { name, uid },
      } = workload;
      const live = objects.find(({ metadata }) => metadata.uid === uid);
      const { replicas, placed } = live ? progress(live, objects, new Set()) : { replicas: 1, placed: 0 };
      const nodes = live ? podsOf(live, objects).map(({ spec }) => spec.nodeName ?? "Pending") : [];
      return { kind, name, replicas, placed, nodes };
    });
}

async function record(cluster, seed, namespace) {
  const dice = seededDice(`preemption ${seed}`);
  const world = await buildWorld(
    cluster,
    { seed, namespace, dice },
    { classes: CLASSES, spare: dice.pick(...SPARE), fewestWorkloads: 3 },
  );
  const [exported, { length }] = [await cluster.exportAll(), cluster.gone];
  const kind = dice.weighted([
    [5.5, "Deployment"],
    [2, "DaemonSet"],
    [2.5, undefined],
  ]);
  const { manifest, words } = kind && hasNameFor(kind, world) ? newWorkload(world, kind) : scaleUp(world);
  await applyAll(cluster, [manifest]);
  const { objects } = await settle(cluster);

  const isExported = (pod) => world.objects.some(({ metadata }) => metadata.uid === pod.metadata.uid);
  const preempted = cluster.gone.slice(length).filter(isVictim);
  const ids = (pods) => pods.map(({ metadata }) => `${namespace}/${metadata.name}`);
  // A pod that slips in before one of higher priority, and is preempted for that, has no name to compare.
  const [victims, passingVictims] = [
    ids(preempted.filter(isExported)),
    ids(preempted.filter((pod) => !isExported(pod))),
  ];
  const workloads = counts(world.objects, objects);
  return {
    id: `oracle-preemption-${seed}`,
    note: `${words}, and ${victims.length} pods are preempted (recorded from Kubernetes ${cluster.version.slice(1)})`,
    input: `${exported}---\n${JSON.stringify(manifest)}\n`,
    scenario: { expect: workloads.map(({ name }) => ({ allReplicasFit: { name } })) },
    real: { victims, passingVictims, workloads },
  };
}

const [runs = 200, firstSeed = 1] = process.argv.slice(2).map(Number);
await recordSeeds("preemption", { runs, firstSeed, lasting: LASTING, record });
