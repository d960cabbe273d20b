// One real `kubectl drain`. A budget makes it retry for ever, so it counts as blocked once it has been refused each
// remaining pod in a cluster that had settled before.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { path } from "../objects.mjs";
import { ofKind } from "../running/live.mjs";
import { settle } from "../running/settle.mjs";

const PATIENCE = 600_000;
const RETRY = /error when evicting pods\/"(.*?)".*will retry/;
const UNMANAGED = /declare no controller \(use --force to override\): ([\w/, -]*\w\/[\w-]+)/;

function start(cluster, node) {
  const run = { lines: [], refusedAt: new Map(), hasEnded: false };
  const args = ["drain", node, "--ignore-daemonsets", "--delete-emptydir-data"];
  const child = cluster.startKubectl(args, (error) => Object.assign(run, { error, hasEnded: true }));
  createInterface(child.stderr).on("line", (line) => {
    run.lines.push(line);
    run.refusedAt.set(line.match(RETRY)?.[1], Date.now());
  });
  const stop = () => child.kill("SIGKILL");
  process.once("exit", stop);
  return Object.assign(run, { stop: () => (process.off("exit", stop), stop()) });
}

/** kubectl does not say which budget refuses a pod. The answer to a dry run does. */
async function blockerOf(cluster, pod) {
  const { name, namespace } = pod.metadata;
  const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace } };
  const { ok, status, body } = await cluster.api("POST", `${path(pod)}/eviction?dryRun=All`, eviction);
  if (ok || status === 404) return undefined;
  if (body.includes("more than one PodDisruptionBudget"))
    return { reason: "severalBudgets", namespace, name, pod: name };
  const cause = JSON.parse(body).details?.causes?.[0].message;
  if (!cause?.startsWith("The disruption budget ")) throw new Error(`The eviction of ${name} gave ${body}`);
  return { reason: "budget", namespace, name: cause.split(" ")[3], pod: name, cause };
}

function unmanaged({ lines }) {
  const pods = lines.join("\n").match(UNMANAGED)?.[1].split(", ") ?? [];
  return pods
    .map((id) => id.split("/"))
    .map(([namespace, name]) => ({ reason: "unmanaged", namespace, name, pod: name }));
}

async function until(isDone, deadline) {
  for (; !isDone(); await sleep(25)) if (Date.now() > deadline) throw new Error("kubectl neither ends nor is refused.");
}

/** Gives the settled `objects`, and what holds each of the `listed` pods that is left. */
async function follow(cluster, run, listed) {
  const deadline = Date.now() + PATIENCE;
  for (let since = 0; ;) {
    await until(() => run.hasEnded || [...run.refusedAt].some(([pod, at]) => pod && at > since), deadline);
    const { hasEnded } = run;
    const { objects } = await settle(cluster);
    const { count } = cluster.activity;
    since = Date.now();
    if (hasEnded && (!run.error || unmanaged(run).length)) return { objects, held: unmanaged(run) };

    const left = objects.filter(({ metadata }) => listed.has(metadata.uid));
    const held = await Promise.all(left.map((pod) => blockerOf(cluster, pod)));
    const isStuck = held.length > 0 && held.every(Boolean);
    if (hasEnded && !isStuck) throw new Error(`kubectl failed: ${run.lines.join("\n")}`);
    if (hasEnded) return { objects, held };
    if (!isStuck) continue;

    const retried = held.filter(({ reason }) => reason === "budget");
    const hasMoved = () => cluster.activity.count !== count;
    await until(
      () => hasMoved() || run.hasEnded || retried.every(({ pod }) => run.refusedAt.get(pod) > since),
      deadline,
    );
    if (!hasMoved() && retried.length) return { objects, held };
  }
}

/** While it retries one pod, kubectl keeps its errors about others to itself. Without the budgets it ends, and tells. */
async function lateLines(cluster, run, { objects, held }) {
  if (run.hasEnded || !held.some(({ reason }) => reason === "severalBudgets")) return [];
  const { length } = run.lines;
  for (const budget of ofKind(objects, "PodDisruptionBudget")) await cluster.api("DELETE", path(budget));
  await until(() => run.hasEnded, Date.now() + PATIENCE);
  return run.lines.slice(length);
}

/** Also gives the pods that are `gone` by then, what kubectl has `printed`, and what it would have `printedLater`. */
export async function drain(cluster, node) {
  // The taint that goes with the cordon comes from a stand-in, and would otherwise race with the evictions.
  await cluster.cordon(node);
  const isListed = ({ metadata, spec }) => spec.nodeName === node && metadata.ownerReferences?.[0].kind !== "DaemonSet";
  const listed = ofKind((await settle(cluster)).objects, "Pod").filter(isListed);
  const run = start(cluster, node);
  try {
    const end = await follow(cluster, run, new Set(listed.map(({ metadata }) => metadata.uid)));
    const [gone, printed] = [[...cluster.gone], [...new Set(run.lines)]];
    return { ...end, gone, printed, printedLater: await lateLines(cluster, run, end) };
  } finally {
    run.stop();
  }
}
