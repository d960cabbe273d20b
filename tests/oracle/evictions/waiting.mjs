// Counts the evicted pods whose replacement has no node, from one settled state to the next.
import { hasCondition, isFinished, isPlaced, isVictim, isWaiting, podsOf, workloadsOf } from "../running/live.mjs";
import { progress } from "../running/progress.mjs";

const uidOf = ({ metadata }) => metadata.uid;

function stillWaiting(workload, { evicted, pendingBefore }, objects) {
  const pods = podsOf(workload, objects);
  const placed = pods.filter(isPlaced).map(({ metadata }) => metadata.name);
  if (workload.kind === "StatefulSet") return [...new Set(evicted)].filter((name) => !placed.includes(name));
  if (hasCondition(workload, "FailureTarget")) return [];
  // Other pods have no identity, so only a number can be told.
  const stillPending = pods.filter((pod) => isWaiting(pod) && pendingBefore.includes(uidOf(pod)));
  return evicted.slice(0, progress(workload, objects, new Set()).replicas - placed.length - stillPending.length);
}

/** Gives the function that takes each later state, with all the pods that have `gone` by then, and names those pods. */
export function countWaiting(start, goneAtStart) {
  const open = new Map();
  let [before, seen] = [start, goneAtStart.length];
  return (objects, gone) => {
    const evicted = gone.slice(seen).filter((pod) => pod.spec.nodeName && !isVictim(pod));
    const wasFinished = (pod) => before.some((live) => uidOf(live) === uidOf(pod) && isFinished(live));
    for (const workload of workloadsOf(objects).filter(({ kind }) => kind !== "DaemonSet" && kind !== "Pod")) {
      const { name } = workload.metadata;
      const own = open.get(name) ?? {
        evicted: [],
        pendingBefore: podsOf(workload, before).filter(isWaiting).map(uidOf),
      };
      const added = evicted.filter((pod) => pod.metadata.labels.app === name && !wasFinished(pod));
      own.evicted.push(...added.map(({ metadata }) => metadata.name));
      own.evicted = stillWaiting(workload, own, objects);
      if (own.evicted.length) open.set(name, own);
      else open.delete(name);
    }
    [before, seen] = [objects, gone.length];
    return [...open.values()].flatMap(({ evicted }) => evicted);
  };
}
