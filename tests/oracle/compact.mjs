// Strips from a case's input what no answer reads, so that it can be kept as a test.
import { loadAll } from "js-yaml";

const UNREAD = new Set([
  ...[
    "managedFields",
    "resourceVersion",
    "generateName",
    "blockOwnerDeletion",
    "finalizers",
    "nodeInfo",
    "daemonEndpoints",
  ],
  ...["lastProbeTime", "lastTransitionTime", "lastUpdateTime", "lastHeartbeatTime", "message", "imageID", "lastState"],
]);

/** What every cluster has, and the classes that nothing names. */
function isIdle({ kind, metadata }, input) {
  if (kind === "Namespace") return metadata.name === "default" || metadata.name.startsWith("kube-");
  if (kind === "Service") return metadata.namespace === "default";
  const namedBy = {
    StorageClass: /volumeClaimTemplates/,
    PriorityClass: /priorityClassName/,
    RuntimeClass: /runtimeClassName/,
  };
  return namedBy[kind]?.test(input) === false;
}

export function compact(input) {
  const objects = loadAll(input).flatMap((document) => document.items ?? document);
  const line = (object) => JSON.stringify(object, (key, value) => (UNREAD.has(key) ? undefined : value));
  return objects
    .filter((object) => !isIdle(object, input))
    .map(line)
    .join("\n---\n");
}
