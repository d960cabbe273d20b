// What a live object says of itself.
export const hasCondition = ({ status }, type, value = "True") =>
  Boolean(status?.conditions?.some((condition) => condition.type === type && condition.status === value));

export const hasEnded = (job) => hasCondition(job, "Complete") || hasCondition(job, "Failed");
export const isTerminating = (pod) => Boolean(pod.metadata.deletionTimestamp);
export const isReady = (pod) => hasCondition(pod, "Ready") && !isTerminating(pod);
export const isFinished = (pod) => ["Succeeded", "Failed"].includes(pod.status.phase);
export const isPlaced = (pod) => Boolean(pod.spec.nodeName) && !isTerminating(pod) && !isFinished(pod);
export const isWaiting = (pod) => !pod.spec.nodeName && !isTerminating(pod);
export const ofKind = (objects, ...kinds) => objects.filter(({ kind }) => kinds.includes(kind));

export const ownedBy = (owner, objects) =>
  objects.filter(({ metadata }) => metadata.ownerReferences?.some(({ uid }) => uid === owner.metadata.uid));

/** The Deployments, StatefulSets, DaemonSets, Jobs and bare Pods. */
export const workloadsOf = (objects) =>
  ofKind(objects, "Deployment", "StatefulSet", "DaemonSet", "Job", "Pod").filter(
    ({ metadata }) => !metadata.ownerReferences,
  );

export function podsOf(workload, objects) {
  if (workload.kind === "Pod") return [workload];
  const owners = workload.kind === "Deployment" ? ownedBy(workload, objects) : [workload];
  return owners.flatMap((owner) => ownedBy(owner, ofKind(objects, "Pod")));
}

export const millicores = (cpu = "0") => parseFloat(cpu) * (cpu.endsWith("m") ? 1 : 1000);

/** The CPU that these pods request, in millicores. None has an init container. */
export const cpuOf = (pods) =>
  pods
    .flatMap(({ spec }) => [spec.overhead?.cpu, ...spec.containers.map(({ resources }) => resources.requests?.cpu)])
    .reduce((sum, cpu) => sum + millicores(cpu), 0);

export const isVictim = ({ status }) =>
  Boolean(status.conditions?.some(({ reason }) => reason === "PreemptionByScheduler"));
