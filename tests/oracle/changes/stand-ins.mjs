// What stands in for the kubelets, a zonal disk provisioner and the node-lifecycle controller.
import { UNREACHABLE, ZONE, collection, object, path } from "../objects.mjs";
import { isTerminating } from "./live.mjs";

export const PROVISIONER = "disks.example.com";
export const SELECTED_NODE = "volume.kubernetes.io/selected-node";

const now = () => new Date().toISOString().replace(/\.\d+/, "");
const condition = (type, status, reason) => ({ type, status, reason, lastTransitionTime: now() });

function podStatus({ spec }, isReady) {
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
  return { phase: "Running", conditions, containerStatuses };
}

export function startStandIns({ api, call, watch }) {
  const lostNodes = new Set();
  /** Counts the pods that came, started or went. */
  const activity = { count: 0, at: 0 };

  /** An event may be stale: its object has gone, or another of that name has come. */
  async function attempt(method, path, sent) {
    const { ok, status, body } = await api(method, path, sent);
    const isStale = status === 404 || status === 409 || body.includes("metadata.uid");
    if (!ok && !isStale) throw new Error(`${method} ${path}: ${body}`);
  }

  const setStatus = (pod, status) =>
    attempt("PATCH", `${path(pod)}/status`, { metadata: { uid: pod.metadata.uid }, status });

  function kubelet({ type, object: pod }) {
    const isOurs = type !== "DELETED" && pod.spec.nodeName && !lostNodes.has(pod.spec.nodeName);
    const mustStop = isOurs && pod.metadata.deletionGracePeriodSeconds > 0;
    const mustStart = isOurs && !isTerminating(pod) && pod.status.phase === "Pending";
    if (type !== "MODIFIED" || mustStop || mustStart)
      Object.assign(activity, { count: activity.count + 1, at: Date.now() });
    if (mustStop)
      return attempt("DELETE", path(pod), { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } });
    if (mustStart) return setStatus(pod, podStatus(pod, true));
  }

  async function provisioner({ type, object: { metadata, spec } }) {
    const nodeName = metadata.annotations?.[SELECTED_NODE];
    if (type === "DELETED" || !nodeName || spec.volumeName) return;
    const node = await api("GET", `/api/v1/nodes/${nodeName}`);
    if (!node.ok) return;
    const { namespace, name, uid } = metadata;
    const inZone = { key: ZONE, operator: "In", values: [JSON.parse(node.body).metadata.labels[ZONE]] };
    const volume = object("v1", "PersistentVolume", { name: `pvc-${uid}` });
    volume.spec = {
      accessModes: spec.accessModes,
      capacity: spec.resources.requests,
      storageClassName: spec.storageClassName,
      claimRef: { apiVersion: "v1", kind: "PersistentVolumeClaim", namespace, name, uid },
      csi: { driver: PROVISIONER, volumeHandle: uid },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [inZone] }] } },
    };
    await attempt("POST", collection(volume), volume);
  }

  async function taint(nodeName, added) {
    const node = await call("GET", `/api/v1/nodes/${nodeName}`);
    await call("PATCH", path(node), { spec: { taints: [...(node.spec.taints ?? []), added] } });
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
  return { lostNodes, activity, taint, silence, crash: (pod) => setStatus(pod, podStatus(pod, false)) };
}
