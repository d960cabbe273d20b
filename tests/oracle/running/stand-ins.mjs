// What stands in for the kubelets, a disk provisioner, the node-lifecycle controller and the pod garbage collector.
import { HOSTNAME, UNREACHABLE, UNSCHEDULABLE, ZONE, collection, object, path } from "../objects.mjs";
import { isFinished, isTerminating } from "./live.mjs";

export const PROVISIONER = "disks.example.com";
/** The StorageClass whose disks belong to one node. All others are zonal. */
export const LOCAL = "local";
export const SELECTED_NODE = "volume.kubernetes.io/selected-node";

const now = () => new Date().toISOString().replace(/\.\d+/, "");
const condition = (type, status, reason) => ({ type, status, reason, lastTransitionTime: now() });

function podStatus({ spec, status }, isReady) {
  const conditions = ["ContainersReady", "Ready"].map((type) =>
    isReady ? condition(type, "True") : condition(type, "False", "ContainersNotReady"),
  );
  const containerStatuses = spec.containers.map(({ name, image }) => ({
    name,
    image,
    ready: isReady,
    restartCount: isReady ? 0 : 5,
    state: isReady ? { running: { startedAt: now() } } : { waiting: { reason: "CrashLoopBackOff" } },
  }));
  return { phase: "Running", startTime: status.startTime ?? now(), conditions, containerStatuses };
}

const endedStatus = (phase, ...conditions) => ({ phase, conditions: [condition("Ready", "False"), ...conditions] });

export function startStandIns({ api, call, watch }) {
  const lostNodes = new Set();
  /** Counts the pods that came, started or went. */
  const activity = { count: 0, at: 0 };
  /** The pods that have gone, as they last were. */
  const gone = [];

  /** An event may be stale: its object has gone, or another of that name has come. */
  async function attempt(method, path, sent) {
    const { ok, status, body } = await api(method, path, sent);
    const isStale = status === 404 || status === 409 || body.includes("metadata.uid");
    if (!ok && !isStale) throw new Error(`${method} ${path}: ${body}`);
  }

  const setStatus = (pod, status) =>
    attempt("PATCH", `${path(pod)}/status`, { metadata: { uid: pod.metadata.uid }, status });

  /** A Job may wait for its pod's last phase. */
  async function stop(pod, ...conditions) {
    if (pod.metadata.finalizers && !isFinished(pod)) await setStatus(pod, endedStatus("Failed", ...conditions));
    await attempt("DELETE", path(pod), { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } });
  }

  function kubelet({ type, object: pod }) {
    if (type === "DELETED") gone.push(pod);
    const isOurs = type !== "DELETED" && pod.spec.nodeName && !lostNodes.has(pod.spec.nodeName);
    const mustStop = isOurs && pod.metadata.deletionGracePeriodSeconds > 0;
    const mustStart = isOurs && !isTerminating(pod) && pod.status.phase === "Pending";
    if (type !== "MODIFIED" || mustStop || mustStart)
      Object.assign(activity, { count: activity.count + 1, at: Date.now() });
    if (mustStop) return stop(pod);
    if (mustStart) return setStatus(pod, podStatus(pod, true));
  }

  async function provisioner({ type, object: { metadata, spec } }) {
    const nodeName = metadata.annotations?.[SELECTED_NODE];
    if (type === "DELETED" || !nodeName || spec.volumeName) return;
    const node = await api("GET", `/api/v1/nodes/${nodeName}`);
    if (!node.ok) return;
    const { namespace, name, uid } = metadata;
    const key = spec.storageClassName === LOCAL ? HOSTNAME : ZONE;
    const inReach = { key, operator: "In", values: [JSON.parse(node.body).metadata.labels[key]] };
    const volume = object("v1", "PersistentVolume", { name: `pvc-${uid}` });
    volume.spec = {
      accessModes: spec.accessModes,
      capacity: spec.resources.requests,
      storageClassName: spec.storageClassName,
      claimRef: { apiVersion: "v1", kind: "PersistentVolumeClaim", namespace, name, uid },
      csi: { driver: PROVISIONER, volumeHandle: uid },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [inReach] }] } },
    };
    await attempt("POST", collection(volume), volume);
  }

  async function taint(nodeName, added) {
    const node = await call("GET", `/api/v1/nodes/${nodeName}`);
    await call("PATCH", path(node), { spec: { taints: [...(node.spec.taints ?? []), added] } });
  }

  async function cordon(nodeName) {
    const node = await call("GET", `/api/v1/nodes/${nodeName}`);
    if (node.spec.unschedulable) return;
    const taints = [...(node.spec.taints ?? []), { key: UNSCHEDULABLE, effect: "NoSchedule" }];
    await call("PATCH", path(node), { spec: { unschedulable: true, taints } });
  }

  /** The real collector takes up to a minute to delete the node's pods. */
  async function deleteNode(nodeName) {
    await call("DELETE", `/api/v1/nodes/${nodeName}`);
    const { items } = await call("GET", `/api/v1/pods?fieldSelector=spec.nodeName=${nodeName}`);
    const orphaned = condition("DisruptionTarget", "True", "DeletionByPodGC");
    for (const pod of items) await stop({ apiVersion: "v1", kind: "Pod", ...pod }, orphaned);
  }

  /** The real controller would need heartbeats, and on a busy machine a late one would lose a healthy node. */
  async function silence(nodeName, pods) {
    lostNodes.add(nodeName);
    const conditions = [condition("Ready", "Unknown", "NodeStatusUnknown")];
    await call("PATCH", `/api/v1/nodes/${nodeName}/status`, { status: { conditions } });
    await taint(nodeName, { key: UNREACHABLE, effect: "NoSchedule", timeAdded: now() });
    for (const pod of pods) await setStatus(pod, { conditions: [condition("Ready", "False")] });
  }

  watch("/api/v1/pods", kubelet);
  watch("/api/v1/persistentvolumeclaims", provisioner);
  return {
    lostNodes,
    activity,
    gone,
    taint,
    cordon,
    deleteNode,
    silence,
    crash: (pod) => setStatus(pod, podStatus(pod, false)),
    finish: (pod) => setStatus(pod, endedStatus("Succeeded")),
    backdate: (pod, startTime) => setStatus(pod, { startTime }),
  };
}
