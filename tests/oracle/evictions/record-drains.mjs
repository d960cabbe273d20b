// Records a real drain or upgrade of a random cluster, a seed each.
// Usage: ./dev oracle drains [RUNS] [FIRST SEED]. CLUSTERS says how many run at once; they mostly wait.
import { seededDice } from "../dice.mjs";
import { HOSTNAME, UNSCHEDULABLE, object } from "../objects.mjs";
import { recordSeeds } from "../recordings.mjs";
import { isPlaced, isVictim, ofKind } from "../running/live.mjs";
import { settle } from "../running/settle.mjs";
import { drain } from "./kubectl-drain.mjs";
import { LASTING, buildWorld } from "./random-world.mjs";
import { countWaiting } from "./waiting.mjs";

const SPARE = [[0, 100, 250, 500], [0, 250, 500, 1000], [250, 500, 1000, 2000], [1000, 2000], [4000]];

function randomPlan({ dice, nodes, objects }) {
  const all = nodes.map(({ metadata }) => metadata.name);
  const busy = dice.pick(...ofKind(objects, "Pod").filter(isPlaced))?.spec.nodeName ?? all[0];
  const some = (least, most) => [...new Set([busy, ...dice.some(least, most, () => dice.pick(...all))])].sort();
  return dice.weighted([
    [3, { drain: { names: [busy] } }],
    [2.5, { drain: { names: some(2, 3) } }],
    [2.2, { upgrade: { names: dice.chance(0.3) ? all : some(1, 3), maxSurge: 0 } }],
    [2.3, { upgrade: { names: dice.chance(0.3) ? all : some(1, 3), maxSurge: 1 } }],
  ]);
}

async function copyOf(cluster, nodeName) {
  const { metadata, spec, status } = JSON.parse((await cluster.api("GET", `/api/v1/nodes/${nodeName}`)).body);
  const name = `${nodeName}-new`;
  const taints = spec.taints?.filter(({ key }) => key !== UNSCHEDULABLE);
  return object("v1", "Node", { name, labels: { ...metadata.labels, [HOSTNAME]: name } }, { spec: { taints }, status });
}

async function play(cluster, { objects }, plan) {
  const { names, maxSurge } = plan.drain ?? plan.upgrade;
  const waitingIn = countWaiting(objects, cluster.gone);
  const step = async (done) => (await done, (await settle(cluster)).objects);
  const drains = [];
  let last = objects;
  for (const node of names) {
    const copy = await copyOf(cluster, node);
    if (maxSurge === 1) await step(cluster.create(copy));
    const { objects, gone, held, ...words } = await drain(cluster, node);
    const waits = waitingIn(objects, gone);
    const outcome = held.length ? "blocked" : waits.length ? "leavesWaiting" : "drains";
    drains.push({ node, outcome, waiting: waits.length, waits, held, ...words });
    if (held.length) return { drains, completes: false };
    last = plan.upgrade ? await step(cluster.deleteNode(node)) : objects;
    if (maxSurge === 0) last = await step(cluster.create(copy));
    waitingIn(last, cluster.gone);
  }
  const waitsAtEnd = waitingIn(last, cluster.gone);
  return { drains, waitsAtEnd, completes: !waitsAtEnd.length };
}

async function record(cluster, seed, namespace) {
  const dice = seededDice(`drains ${seed}`);
  const classes = dice.chance(0.35) ? [undefined, "spare", "low", "mid", "high", "patient"] : [undefined];
  const world = await buildWorld(
    cluster,
    { seed, namespace, dice },
    { classes, spare: dice.pick(...SPARE), fewestWorkloads: 2 },
  );
  const [input, nodes, { length }] = [await cluster.exportAll(), randomPlan(world), cluster.gone];
  const real = await play(cluster, world, nodes);
  // What happened on the way is not compared, and helps to explain a disagreement.
  const gone = cluster.gone
    .slice(length)
    .map((pod) => `${pod.metadata.name} ${isVictim(pod) ? "preempted on" : "left"} ${pod.spec.nodeName}`);
  const pods = ofKind(await cluster.list(), "Pod").map(
    ({ metadata, spec }) => `${metadata.name} ${spec.nodeName ?? "Pending"}`,
  );
  const endings = real.drains.map(({ node, outcome, waiting }) => `${node} ${outcome} (${waiting} waiting)`);
  const plan = nodes.drain ? "A drain" : `An upgrade with maxSurge ${nodes.upgrade.maxSurge}`;
  return {
    id: `oracle-drains-${seed}`,
    note: `${plan}: ${endings.join(", ")} (recorded from Kubernetes ${cluster.version.slice(1)})`,
    input,
    scenario: { nodes, expect: [{ drainCompletes: {} }] },
    real: { ...real, gone, pods },
  };
}

const [runs = 200, firstSeed = 1] = process.argv.slice(2).map(Number);
await recordSeeds("drains", { runs, firstSeed, lasting: LASTING, record });
