// How far a live workload has come, read from its pods and from its controller's own status.
import { REQUIRED } from "../objects.mjs";
import { isReady, isTerminating, isWaiting, ownedBy, podsOf } from "./live.mjs";

const revisionOf = (set) => Number(set.metadata.annotations["deployment.kubernetes.io/revision"]);
const ordinalOf = (pod) => Number(pod.metadata.name.split("-").at(-1));
const nodeOfDaemon = ({ spec }) => spec.affinity.nodeAffinity[REQUIRED].nodeSelectorTerms[0].matchFields[0].values[0];

function deployment(workload, pods, objects) {
  const { replicas } = workload.spec;
  const [newest] = ownedBy(workload, objects).sort((one, other) => revisionOf(other) - revisionOf(one));
  const fresh = newest ? ownedBy(newest, pods) : [];
  const updated = fresh.length === pods.length ? fresh : [];
  return { replicas, updated, isComplete: fresh.length === pods.length && fresh.filter(isReady).length === replicas };
}

function statefulSet({ spec, status }, pods) {
  const partition = spec.updateStrategy.rollingUpdate?.partition ?? 0;
  const due = pods.filter((pod) => ordinalOf(pod) >= partition && ordinalOf(pod) < spec.replicas);
  const fresh = due.filter(({ metadata }) => metadata.labels["controller-revision-hash"] === status.updateRevision);
  const isComplete = fresh.filter(isReady).length >= spec.replicas - partition;
  return { replicas: spec.replicas, updated: fresh.length === due.length ? fresh : [], isComplete };
}

function daemonSet({ status }, pods, isPlaced) {
  const { desiredNumberScheduled: replicas, updatedNumberScheduled = 0, numberAvailable = 0 } = status;
  const served = new Set(pods.filter(isPlaced).map(nodeOfDaemon));
  const unserved = new Set(pods.filter((pod) => isWaiting(pod) && !served.has(nodeOfDaemon(pod))).map(nodeOfDaemon));
  // The controller counts a waiting pod as scheduled.
  const placed = status.currentNumberScheduled - unserved.size;
  const isUpdated = updatedNumberScheduled >= replicas;
  return { replicas, placed, updated: isUpdated ? pods : [], isComplete: isUpdated && numberAvailable >= replicas };
}

/**
 * `placed` counts the replicas that have a pod on a reachable node. `isComplete` is about the update to the present
 * template. Once no pod is due for replacement, `updated` has those with that template, Ready or not.
 */
export function progress(workload, objects, lostNodes) {
  const pods = podsOf(workload, objects).filter((pod) => !isTerminating(pod));
  const isPlaced = ({ spec }) => Boolean(spec.nodeName) && !lostNodes.has(spec.nodeName);
  const placed = pods.filter(isPlaced);
  switch (workload.kind) {
    case "Deployment":
      return { placed: placed.length, ...deployment(workload, pods, objects) };
    case "StatefulSet":
      // A pod that is still to be scaled away does not stand in for a lower ordinal.
      return {
        placed: placed.filter((pod) => ordinalOf(pod) < workload.spec.replicas).length,
        ...statefulSet(workload, pods),
      };
    case "DaemonSet":
      return daemonSet(workload, pods, isPlaced);
    case "Job":
      return {
        placed: placed.length,
        replicas: Math.min(workload.spec.parallelism, workload.spec.completions ?? Infinity),
      };
    default:
      return { placed: placed.length, replicas: 1 };
  }
}
