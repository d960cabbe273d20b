// A whole cluster: the real control plane and kubectl, with stand-ins for the machines. It holds one seed at a time.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { startControlPlane, startControllerManager, startScheduler } from "../control-plane.mjs";
import { collection, object, path } from "../objects.mjs";
import { startStandIns } from "./stand-ins.mjs";

const EXPORTED =
  "namespaces,nodes,pods,deployments,statefulsets,daemonsets,jobs,services,hpa,pdb,limitranges,resourcequotas,pv,pvc,storageclasses,csinodes,priorityclasses,runtimeclasses";

const CONTROLLERS = [
  "deployment",
  "replicaset",
  "statefulset",
  "daemonset",
  "job",
  "horizontal-pod-autoscaler",
  "disruption",
  "resourcequota",
  "persistentvolume-binder",
  "taint-eviction",
];

/** The kinds that change by themselves, each before those that it makes. */
const MOVING = [
  ["autoscaling/v2", "HorizontalPodAutoscaler"],
  ["apps/v1", "Deployment"],
  ["apps/v1", "ReplicaSet"],
  ["apps/v1", "StatefulSet"],
  ["apps/v1", "DaemonSet"],
  ["batch/v1", "Job"],
  ["v1", "Pod"],
  ["v1", "PersistentVolumeClaim"],
  ["v1", "ResourceQuota"],
  ["policy/v1", "PodDisruptionBudget"],
];
const STILL = [
  ["apps/v1", "ControllerRevision"],
  ["v1", "LimitRange"],
  ["v1", "Service"],
  ["v1", "PersistentVolume"],
  ["v1", "Node"],
];

export async function startCluster() {
  const plane = await startControlPlane({
    // With the ServiceAccount plugin on, pods differ from their templates as real ones do.
    "disable-admission-plugins": "TaintNodesByCondition,StorageObjectInUseProtection",
    "default-unreachable-toleration-seconds": 1,
    "enable-priority-and-fairness": false,
    "event-ttl": "1m",
  });
  const { api, call, kubeconfig, folder } = plane;
  const controllers = startControllerManager(kubeconfig, {
    controllers: CONTROLLERS.map((name) => `${name}-controller`).join(),
    "horizontal-pod-autoscaler-sync-period": "1s",
    "pvclaimbinder-sync-period": "2s",
    "flex-volume-plugin-dir": `${folder}/plugins`,
    // This level logs the end of each sync.
    v: 4,
    "logging-format": "json",
  });
  const standIns = startStandIns(plane);
  let scheduler = startScheduler(kubeconfig, { v: 2 });

  /** Gives the new scheduler's log. */
  async function restartScheduler() {
    await scheduler.stop();
    scheduler = startScheduler(kubeconfig, { v: 2 });
    return scheduler.log;
  }

  const startKubectl = (args, done) =>
    execFile(
      "kubectl",
      [`--kubeconfig=${kubeconfig}`, `--cache-dir=${folder}/kubectl`, ...args],
      { maxBuffer: Infinity },
      done,
    );

  const kubectl = (args, input) =>
    new Promise((resolve) =>
      startKubectl(args, (error, stdout, stderr) => resolve({ error, stdout, stderr })).stdin.end(input),
    );

  async function exportAll() {
    const { error, stdout } = await kubectl(["get", EXPORTED, "-A", "-o", "yaml"]);
    if (error) throw error;
    return stdout;
  }

  /** Gives the manifests that the API server refused, and its words. */
  async function apply(manifests) {
    const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: manifests });
    const { error, stdout, stderr } = await kubectl(["apply", "-o", "name", "-f", "-"], input);
    if (error && !/is invalid|is forbidden/.test(stderr)) throw error;
    const accepted = stdout.split("\n").map((line) => line.replace(/\..*\//, "/"));
    const refused = manifests.filter(
      ({ kind, metadata }) => !accepted.includes(`${kind.toLowerCase()}/${metadata.name}`),
    );
    return { refused, stderr };
  }

  async function list(kinds = MOVING) {
    const lists = kinds.map(async ([apiVersion, kind]) => {
      const { items } = await call("GET", collection(object(apiVersion, kind, {})));
      return items.map((item) => ({ apiVersion, kind, ...item }));
    });
    return (await Promise.all(lists)).flat();
  }

  /** No garbage collector or namespace controller runs, and a controller may make more until it sees its object go. */
  async function clear(namespace) {
    const home = `/api/v1/namespaces/${namespace}`;
    await api("DELETE", home);
    for (let left; (left = await list([...MOVING, ...STILL])); await sleep(50)) {
      left = left.filter(({ metadata }) => metadata.namespace !== "default");
      if (!left.length) break;
      for (const each of left) {
        if (each.metadata.finalizers) await api("PATCH", path(each), { metadata: { finalizers: null } });
        await api("DELETE", `${path(each)}?gracePeriodSeconds=0&propagationPolicy=Background`);
      }
    }
    const { ok, body } = await api("GET", home);
    if (ok) await call("PUT", `${home}/finalize`, { ...JSON.parse(body), spec: {} });
    standIns.lostNodes.clear();
    standIns.gone.length = 0;
  }

  return {
    ...standIns,
    version: plane.version,
    controllerLog: controllers.log,
    restartScheduler,
    startKubectl,
    api,
    exportAll,
    apply,
    list,
    clear,
    create: (made) => call("POST", collection(made), made),
    patch: (live, patch, part = "") => call("PATCH", path(live) + part, patch),
  };
}
