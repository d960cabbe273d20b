// Records which changes of a workload the real API server refuses, for tests/core/refusals.rs.
// Usage: ./dev refusals
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadAll } from "js-yaml";
import { startControlPlane } from "./control-plane.mjs";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const { api } = await startControlPlane();

const POD = "/spec/template/spec";
const APP = `${POD}/containers/0`;

/** Values that are right or wrong only beside another field, by kind. */
const COMBINATIONS = {
  Deployment: [
    ["/spec/updateStrategy", { type: "RollingUpdate" }],
    ["/spec/minReadySeconds", 300],
    [`${POD}/activeDeadlineSeconds`, 5],
    [`${POD}/priority`, 0],
    [`${POD}/priority`, 1000],
    [`${POD}/preemptionPolicy`, "Never"],
    [`${POD}/overhead`, { cpu: "1" }],
    [`${POD}/volumes/8/downwardAPI/items/1`, { path: "cpu", resourceFieldRef: { resource: "limits.cpu" } }],
    [`${APP}/envFrom/0/configMapRef/name`, "web-"],
    [`${POD}/securityContext/capabilities`, { drop: ["ALL"] }],
    [`${POD}/securityContext/seccompProfile/type`, "Localhost"],
    [`${POD}/initContainers/0/readinessProbe`, { tcpSocket: { port: 1 } }],
    [`${POD}/initContainers/0/name`, "app"],
    [`${POD}/volumes/0/emptyDir`, {}],
    [`${POD}/volumes/0/configMap/defaultMode`, 644],
    [`${APP}/env/1/value`, "a"],
    [`${APP}/env/1/value`, ""],
    [`${APP}/env/1/valueFrom/fieldRef/fieldPath`, "metadata.labels['a']"],
    [`${APP}/env/1/valueFrom/fieldRef/fieldPath`, "metadata.labels"],
    [`${APP}/livenessProbe/successThreshold`, 2],
    [`${APP}/livenessProbe/exec`, { command: ["a"] }],
    [`${APP}/livenessProbe/exec`, null],
    [`${APP}/readinessProbe/terminationGracePeriodSeconds`, 5],
    [`${APP}/lifecycle/preStop/sleep/seconds`, 45],
    [`${APP}/lifecycle/preStop/sleep/seconds`, 46],
    [`${APP}/securityContext/fsGroup`, 1],
    [`${APP}/securityContext/privileged`, true],
    [`${APP}/resources/cpu`, "1"],
    [`${APP}/ports/0/name`, "8080"],
    [`${APP}/volumeMounts/0/subPath`, "/a"],
    [`${APP}/volumeMounts/0/subPathExpr`, "a"],
    [`${APP}/volumeMounts/1/mountPropagation`, "Bidirectional"],
  ],
  StatefulSet: [
    ["/spec/strategy", { type: "Recreate" }],
    ["/spec/updateStrategy/type", "OnDelete"],
  ],
  DaemonSet: [
    ["/spec/replicas", 2],
    ["/spec/updateStrategy/rollingUpdate/maxUnavailable", 1],
    ["/spec/updateStrategy/type", "OnDelete"],
  ],
  Job: [[`${POD}/restartPolicy`, "Always"]],
};

function wrongValues(value) {
  if (typeof value === "boolean") return ["true"];
  if (typeof value === "number") return [String(value), -1, 0];
  if (typeof value === "string") return [7, "", "Not Right"];
  return Array.isArray(value) ? [value[0], [], [null]] : [[value]];
}

/** Each key is left out and misspelt, each item is repeated, and each value is replaced. */
function* changes(holder, pointer) {
  if (typeof holder !== "object") return;
  for (const [key, value] of Object.entries(holder)) {
    const at = `${pointer}/${key}`;
    if (Array.isArray(holder)) yield { set: `${pointer}/${holder.length}`, to: value };
    else yield* [{ remove: at }, { remove: at, set: `${at}x`, to: value }];
    yield* wrongValues(value).map((to) => ({ set: at, to }));
    yield* changes(value, at);
  }
}

function changed(object, { remove, set, to }) {
  const copy = structuredClone(object);
  const steps = (remove ?? set).split("/").slice(1, -1);
  const holder = steps.reduce((outer, step) => outer[step], copy);
  if (remove) delete holder[remove.split("/").at(-1)];
  if (set) holder[set.split("/").at(-1)] = to;
  return copy;
}

/** The object with its defaults, unless it is refused. */
async function tried(object) {
  const group = object.apiVersion === "v1" ? "api" : "apis";
  const url = `/${group}/${object.apiVersion}/namespaces/default/${object.kind.toLowerCase()}s`;
  const { ok, body } = await api("POST", `${url}?dryRun=All&fieldValidation=Strict`, object);
  return ok ? JSON.parse(body) : undefined;
}

/** Some checks are made only of the pod, as its controller and the ServiceAccount plugin complete it. */
async function isRefused(workload) {
  const stored = await tried(workload);
  if (!stored) return true;
  const { template, volumeClaimTemplates = [] } = stored.spec;
  const names = new Set(volumeClaimTemplates.map(({ metadata }) => metadata.name));
  const claims = [...names].map((name) => ({ name, emptyDir: {} }));
  const spec = { serviceAccountName: "default", ...template.spec };
  spec.volumes = [...(spec.volumes ?? []), ...claims];
  return !(await tried({ apiVersion: "v1", kind: "Pod", metadata: { name: "pod" }, spec }));
}

const lines = [];
for (const accepted of loadAll(readFileSync(path("accepted.yaml"), "utf8"))) {
  if (await isRefused(accepted)) throw new Error(`The ${accepted.kind} is refused as it is.`);
  lines.push({ accepted });
  const combinations = COMBINATIONS[accepted.kind].map(([set, to]) => ({ set, to }));
  for (const change of [...changes(accepted.spec, "/spec"), ...combinations]) {
    lines.push({ ...change, refused: await isRefused(changed(accepted, change)) });
  }
}
writeFileSync(path("refusals.jsonl"), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
process.exit(0);
