// Compares allocsim with the real scheduler on random clusters. docs/fidelity.md has the method.
// Usage: ./dev oracle scheduler [CLUSTERS] [FIRST SEED]
import { isDeepStrictEqual } from "node:util";
import { DISAGREEMENTS, report, startDisagreements } from "./allocsim.mjs";
import { linesUntil, startControlPlane, startScheduler } from "./control-plane.mjs";
import { seededDice } from "./dice.mjs";
import { collection, path } from "./objects.mjs";
import { LASTING, randomCluster } from "./random-cluster.mjs";

const [clusters = 1000, firstSeed = 1] = process.argv.slice(2).map(Number);
const keepDisagreement = startDisagreements();
const { api, call, kubeconfig, version } = await startControlPlane();
// These modules log each node's score, and the node that a pod with volumes gets.
const { log } = startScheduler(kubeconfig, { v: 3, vmodule: "schedule_one=10,binder=4,eventhandlers=4" });

async function create(object) {
  const stored = await call("POST", collection(object), object);
  // The volume controller would do this.
  if (object.kind !== "PersistentVolume") return stored;
  return call("PUT", `${path(object)}/status`, {
    ...stored,
    status: { phase: object.spec.claimRef ? "Bound" : "Available" },
  });
}

/** The scheduler learns of each change a moment later, and logs that. */
async function seen(event, object, change) {
  const { name } = object.metadata;
  const logged = linesUntil(log, (line) => line.includes(event) && line.includes(`${name}"`), `${event} ${name}`);
  return (await Promise.all([change(), logged]))[0];
}

const isAccepted = async (object) => (await api("POST", `${collection(object)}?dryRun=All`, object)).ok;

async function createRunning({ pod, isTerminating }) {
  if (!(await isAccepted(pod))) return [];
  const stored = await seen("Add event for scheduled pod", pod, () => create(pod));
  const terminate = () => call("DELETE", `${path(pod)}?gracePeriodSeconds=600`);
  return isTerminating ? seen("Update event for scheduled pod", pod, terminate) : stored;
}

/** What the real scheduler makes of a new pod. */
async function schedule(pod) {
  const isAbout = (line) => line.includes(`pod="${pod.metadata.namespace}/${pod.metadata.name}"`);
  const isVerdict = (line) => /"(Unable to schedule pod|Attempting to bind pod|AssumePodVolumes")/.test(line);
  const logged = linesUntil(log, (line) => isAbout(line) && isVerdict(line), `a verdict on ${pod.metadata.name}`);
  const [lines] = await Promise.all([logged, create(pod)]);
  const [, failure] = lines.at(-1).match(/ err=(".*")$/) ?? [];
  // What follows the first sentence is about preemption.
  if (failure) return { feasible: [], best: [], event: JSON.parse(failure).replace(/\. .*/, ".") };

  const scored = lines.filter(isAbout).flatMap((line) => {
    const [, node, score] = line.match(/final score for pod".* node="(.*)" score=(\d+)/) ?? [];
    return node ? { node, score: Number(score) } : [];
  });
  // A single feasible node is not scored.
  const feasible = scored.length ? scored : [{ node: lines.at(-1).match(/ node="(.*?)"/)[1], score: 0 }];
  const top = Math.max(...feasible.map(({ score }) => score));
  const names = (nodes) => nodes.map(({ node }) => node).sort();
  return { feasible: names(feasible), best: names(feasible.filter(({ score }) => score === top)), event: null };
}

function simulate(input) {
  const [entry] = report({ input }).scheduling;
  if (!entry || entry.refused) return "refused";
  const { feasible, best, event } = entry.placement;
  return { feasible, best, event };
}

const tally = { clusters: 0, pods: 0, refused: 0, Pending: 0, "with a choice of nodes": 0, disagreements: 0 };

function compare(id, objects, real) {
  const input = objects.map((object) => JSON.stringify(object)).join("\n---\n");
  const ours = simulate(input);
  tally.pods++;
  tally.refused += real === "refused";
  tally.Pending += Boolean(real.event);
  tally["with a choice of nodes"] += real.feasible?.length > 1;
  if (isDeepStrictEqual(ours, real)) return;
  tally.disagreements++;
  console.log(`${id}\n  real: ${JSON.stringify(real)}\n  ours: ${JSON.stringify(ours)}`);
  const expect =
    real === "refused"
      ? { diagnostics: { $contains: [{ severity: "error" }] } }
      : { scheduling: [{ placement: real }] };
  keepDisagreement({ id, note: `recorded from ${version}`, input, expect });
}

/** Places the replicas one by one. allocsim gets an export each time, in which the earlier ones are running Pods. */
async function placeReplicas({ workload: { kind, name, namespace }, template, replicas }, objects, made) {
  const selector = { matchLabels: template.metadata.labels };
  const controller = (replicas) => ({
    apiVersion: "apps/v1",
    kind,
    metadata: { name, namespace },
    spec: { replicas, selector, template },
  });
  const bare = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace, ...template.metadata },
    spec: template.spec,
  };
  const written = (replicas) => (kind === "Pod" ? bare : controller(replicas));
  if (!(await isAccepted(bare))) return compare(`oracle-${name}`, [...objects, written(1)], "refused");

  let ownerReferences;
  if (kind !== "Pod") {
    made.push(await create(controller(0)));
    ownerReferences = [{ apiVersion: "apps/v1", kind, name, uid: made.at(-1).metadata.uid, controller: true }];
  }
  for (let ordinal = 0; ordinal < (kind === "Pod" ? 1 : replicas); ordinal++) {
    const pod = { ...bare, metadata: { ...bare.metadata, name: `${name}-${ordinal}`, ownerReferences } };
    const isLast = ordinal === replicas - 1 || kind === "Pod";
    const isOver = (line) =>
      line.includes(`/${pod.metadata.name}"`) && /Add event for scheduled pod|Unable to schedule/.test(line);
    const [real] = await Promise.all([
      schedule(pod),
      isLast || linesUntil(log, isOver, `the end of ${pod.metadata.name}`),
    ]);
    made.push(pod);
    compare(`oracle-${pod.metadata.name}`, [...objects, written(ordinal + 1)], real);
    if (real.event) return;
    objects.push(await call("GET", path(pod)));
  }
}

const lasting = [];
for (const object of LASTING) lasting.push(await create(object));

for (let seed = firstSeed; seed < firstSeed + clusters; seed++) {
  const cluster = randomCluster(seed, seededDice(seed));
  const made = await Promise.all(cluster.others.map(create));
  const nodes = await Promise.all(cluster.nodes.map((node) => seen("Add event for node", node, () => create(node))));
  made.push(...(await Promise.all(cluster.running.map(createRunning))).flat());
  await placeReplicas(cluster, [...lasting, ...made, ...nodes], made);

  const remove = (object) => call("DELETE", `${path(object)}?gracePeriodSeconds=0`);
  await Promise.all(made.map(remove));
  await Promise.all(nodes.map((node) => seen("Delete event for node", node, () => remove(node))));
  if (++tally.clusters % 100 === 0) console.log(`${tally.clusters} clusters`);
}

console.log(`Kubernetes ${version}, seeds ${firstSeed} to ${firstSeed + clusters - 1}`);
console.table(tally);
if (tally.disagreements) console.log(`Each disagreement is a case in ${DISAGREEMENTS}.`);
process.exit(tally.disagreements ? 1 : 0);
