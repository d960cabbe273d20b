// Waits until a cluster will change no more. Silence proves nothing on a busy machine, or of a controller that backs
// off. So every controller and the scheduler are made to look again, and must say that they did, and change nothing.
import { setTimeout as sleep } from "node:timers/promises";
import { UNREACHABLE } from "../objects.mjs";
import {
  hasCondition,
  hasEnded,
  isFinished,
  isReady,
  isTerminating,
  isWaiting,
  ofKind,
  ownedBy,
  podsOf,
  workloadsOf,
} from "./live.mjs";
import { progress } from "./progress.mjs";
import { SELECTED_NODE } from "./stand-ins.mjs";

/** A Job waits 10 s to replace a failed pod, and twice as long for each further one. */
const PATIENCE = 180_000;
const LULL = 150;
/** A pod is `invalid` where a LimitRange gives it a limit below its request. */
const REFUSAL = /(?:pods \\"|Pod \\"|claims \\"data-)([a-z]+)-[^"]*" is (?:forbidden|invalid): (.*?)"[,}]/;

/** Whether the object shows that something is still to happen to it. */
function isBusy(live, objects, { lostNodes }, isEvicting) {
  const { kind, metadata, spec, status } = live;
  switch (kind) {
    case "Pod": {
      if (!spec.nodeName) return isTerminating(live) || !hasCondition(live, "PodScheduled", "False");
      if (!lostNodes.has(spec.nodeName)) return isTerminating(live) || status.phase === "Pending";
      // A quota counts an evicted pod until a second grace period has passed.
      if (isTerminating(live))
        return Date.now() < Date.parse(metadata.deletionTimestamp) + 1000 * metadata.deletionGracePeriodSeconds;
      return (
        isEvicting && spec.tolerations.some(({ key, tolerationSeconds }) => key === UNREACHABLE && tolerationSeconds)
      );
    }
    case "PersistentVolumeClaim":
      return Boolean(metadata.annotations?.[SELECTED_NODE]) && status.phase !== "Bound";
    case "HorizontalPodAutoscaler": {
      const { replicas } = workloadsOf(objects).find((each) => each.metadata.name === spec.scaleTargetRef.name).spec;
      return replicas > 0 && (replicas < spec.minReplicas || replicas > spec.maxReplicas);
    }
    case "PodDisruptionBudget":
      // An evicted ordinal that is back before the controller has seen it go counts as disrupted for two minutes.
      return Boolean(status.disruptedPods);
    case "Job": {
      const pods = podsOf(live, objects);
      const isEnding = hasCondition(live, "FailureTarget")
        ? pods.every(isFinished)
        : pods.some(({ status }) => status.phase === "Succeeded");
      return isEnding && !hasEnded(live);
    }
    case "Deployment":
    case "ReplicaSet":
    case "StatefulSet":
      return (status.readyReplicas ?? 0) !== podsOf(live, objects).filter(isReady).length;
    default:
      return false;
  }
}

/** Whether a workload is done, or shows why it cannot go on. `refusals` has the API server's answers of just now. */
function isAtRest(workload, objects, refusals, { lostNodes }) {
  const { kind, spec } = workload;
  if (kind === "Pod" || refusals.has(workload.metadata.name)) return true;
  const pods = podsOf(workload, objects);
  const { replicas, placed, isComplete } = progress(workload, objects, lostNodes);
  const lacksPods = (owner, wanted) =>
    podsOf(owner, objects).filter((pod) => !isTerminating(pod) && !isFinished(pod)).length < wanted;
  if (kind === "Job") {
    const awaitsFailure = spec.podReplacementPolicy === "Failed" && pods.some(isTerminating);
    return (
      !lacksPods(workload, replicas) || awaitsFailure || hasCondition(workload, "FailureTarget") || hasEnded(workload)
    );
  }
  if (ofKind(ownedBy(workload, objects), "ReplicaSet").some((set) => lacksPods(set, set.spec.replicas))) return false;
  if (placed >= replicas && (isComplete || spec.updateStrategy?.type === "OnDelete")) return true;
  // As nothing is busy, such a pod is unschedulable, crashing or on a lost node.
  return pods.some((pod) => !isReady(pod));
}

/** All that a verdict may rest on. */
const fingerprint = (objects) =>
  JSON.stringify(
    objects.map((live) => {
      const { metadata, spec, status } = live;
      const { phase, used, desiredNumberScheduled, updatedNumberScheduled, numberAvailable, updateRevision } = status;
      const counts = [spec.replicas, used, desiredNumberScheduled, updatedNumberScheduled, numberAvailable];
      const budget = [status.currentHealthy, status.disruptionsAllowed];
      return [metadata.uid, spec.nodeName, phase, isReady(live), isTerminating(live), updateRevision, counts, budget];
    }),
  );

/** A patch that makes the object's controller sync at once, and means nothing. The second of a pair undoes the first. */
function nudge({ kind }, isFirst) {
  const value = (set) => (isFirst ? set : null);
  if (kind === "ResourceQuota") return { spec: { hard: { "count/secrets": value("0") } } };
  if (kind === "Job") return { spec: { ttlSecondsAfterFinished: value(3600) } };
  return { metadata: { labels: { nudged: value("yes") } } };
}

/** Resolves once `log` has had a line that `isAbout` each object, or any pod has come, started or gone. */
async function heard(cluster, log, objects, isAbout, provoke) {
  const silent = new Set(objects);
  const listen = (line) => silent.forEach((live) => isAbout(live, line) && silent.delete(live));
  const [{ count }, deadline] = [cluster.activity, Date.now() + PATIENCE];
  log.on("line", listen);
  try {
    await provoke?.();
    for (; silent.size && cluster.activity.count === count; await sleep(10)) {
      if (Date.now() > deadline) throw new Error(`Nothing was logged of ${[...silent].map(title)}.`);
    }
  } finally {
    log.off("line", listen);
  }
}

const title = ({ kind, metadata }) => `${kind} ${metadata.name}`;
const loggedAt = (line) => Number(line.match(/"ts":([\d.]+)/)?.[1]);

/** Has each controller sync twice, and gives the reason of each workload whose pod or claim was then refused. */
async function askControllers(cluster, objects) {
  const refusals = new Map();
  const start = Date.now();
  function noteRefusal(line) {
    const [, name, reason] = line.match(REFUSAL) ?? [];
    if (name && loggedAt(line) >= start) refusals.set(name, reason.replaceAll('\\"', "'"));
  }
  cluster.controllerLog.on("line", noteRefusal);
  for (const isFirst of [true, false]) {
    for (const kinds of [
      ["ResourceQuota"],
      ["ReplicaSet"],
      ["Deployment", "StatefulSet", "DaemonSet", "Job", "PodDisruptionBudget"],
    ]) {
      // A Job that has ended is synced no more.
      const [nudged, since] = [ofKind(objects, ...kinds).filter((live) => !hasEnded(live)), Date.now()];
      const isSynced = ({ metadata: { namespace, name } }, line) =>
        line.includes('"Finished syncing') &&
        (line.includes(`"${namespace}/${name}"`) || line.includes(`{"name":"${name}","namespace":"${namespace}"}`)) &&
        loggedAt(line) >= since;
      const nudgeAll = () => Promise.all(nudged.map((live) => cluster.patch(live, nudge(live, isFirst))));
      await heard(cluster, cluster.controllerLog, nudged, isSynced, nudgeAll);
    }
  }
  cluster.controllerLog.off("line", noteRefusal);
  return refusals;
}

/**
 * The scheduler retries a waiting pod only after an event that its plugins take for relevant, or after five minutes.
 * Whether touching a Node is one depends on the field, and on what rejected the pod. A new scheduler tries them all.
 */
async function askScheduler(cluster, objects) {
  const waiting = ofKind(objects, "Pod").filter(isWaiting);
  if (!waiting.length) return;
  const isRejected = ({ metadata: { namespace, name } }, line) =>
    line.includes('"Unable to schedule pod') && line.includes(`pod="${namespace}/${name}"`);
  await heard(cluster, await cluster.restartScheduler(), waiting, isRejected);
  // It logs the same of a pod that preempts, and only then names its node.
  await sleep(LULL);
}

/** Gives the settled objects, and why a workload's pods are refused. `isEvicting`: lost nodes have their NoExecute taint. */
export async function settle(cluster, { isEvicting = true } = {}) {
  let restless = [];
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(restless.length ? 2 * LULL : 0)) {
    // The lull only saves questions that would come too early.
    do await sleep(LULL / 3);
    while (Date.now() - cluster.activity.at < LULL && Date.now() < deadline);
    const before = await cluster.list();
    restless = before.filter((live) => isBusy(live, before, cluster, isEvicting));
    if (restless.length) continue;

    const { count } = cluster.activity;
    const refusals = await askControllers(cluster, before);
    if (cluster.activity.count !== count) continue;
    restless = workloadsOf(before).filter((workload) => !isAtRest(workload, before, refusals, cluster));
    if (restless.length) continue;

    await askScheduler(cluster, before);
    const objects = await cluster.list();
    restless = objects.filter((live) => live.status.nominatedNodeName && isWaiting(live));
    if (restless.length) continue;
    if (cluster.activity.count === count && fingerprint(objects) === fingerprint(before)) return { objects, refusals };
  }
  throw new Error(`The cluster did not settle: ${restless.map(title).join(", ") || "its pods keep changing"}.`);
}

/** As in a real cluster, the pods stop being Ready well before the real taint-eviction controller evicts them. */
export async function loseNodes(cluster, names) {
  const pods = ofKind(await cluster.list(), "Pod");
  const podsOn = (name) => pods.filter(({ spec }) => spec.nodeName === name);
  await Promise.all(names.map((name) => cluster.silence(name, podsOn(name))));
  await settle(cluster, { isEvicting: false });
  await Promise.all(names.map((name) => cluster.taint(name, { key: UNREACHABLE, effect: "NoExecute" })));
}
