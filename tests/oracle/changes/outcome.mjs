// Turns the cluster before and after a change into the `scenario` and `expect` of a conformance case.
import { isDeepStrictEqual } from "node:util";
import { hasCondition, isReady, isWaiting, podsOf, workloadsOf } from "../running/live.mjs";
import { progress } from "../running/progress.mjs";

const UPDATED_KINDS = ["Deployment", "StatefulSet", "DaemonSet"];
const isSame = (one, other) => one.kind === other.kind && one.metadata.name === other.metadata.name;
const verdictOf = (holds) => (holds ? "holds" : "fails");

/** A verdict is left undefined where the rules give none. */
function judge(workload, { before, after: { objects, refusals }, refused, lostNodes }) {
  const { kind, metadata, spec } = workload;
  const { replicas, placed, isComplete, updated } = progress(workload, objects, lostNodes);
  const pods = podsOf(workload, objects);
  const earlier = before.find((live) => isSame(live, workload));
  const earlierPods = earlier ? podsOf(earlier, before) : [];
  const isIn = (others) => (pod) => others.some((other) => other.metadata.uid === pod.metadata.uid);

  function update() {
    if (!UPDATED_KINDS.includes(kind) || !earlier) return {};
    if (refused.some((manifest) => isSame(manifest, workload))) return { updateCompletes: "fails" };
    if (isDeepStrictEqual(earlier.spec.template, spec.template)) return {};
    if (spec.updateStrategy?.type === "OnDelete")
      return isComplete ? {} : { updateCompletes: { $anyOf: ["fails", "unknown"] } };
    // After a roll-back a pod that was never due for replacement may go on crashing. That is no hang, and no success.
    const isKeptUnwell = (pod) => isIn(earlierPods)(pod) && !isWaiting(pod) && !isReady(pod);
    if (!isComplete && updated.some(isKeptUnwell)) return {};
    return { updateCompletes: verdictOf(isComplete), update: { hangs: !isComplete } };
  }

  const isBlocked = pods.some(isWaiting) || refusals.has(metadata.name);
  // All replicas run, and none has got a new pod. allocsim fails that if the template would not fit in their place either.
  const isUnclear = placed >= replicas && isBlocked && pods.filter((pod) => !isWaiting(pod)).every(isIn(earlierPods));
  // It is a matter of words whether a lost node still counts for a DaemonSet, and what a Job that has given up wants.
  const isUncounted = kind === "DaemonSet" ? lostNodes.size > 0 : earlier && hasCondition(earlier, "FailureTarget");
  const counts = isUncounted ? {} : { replicas, allReplicasFit: isUnclear ? undefined : verdictOf(placed >= replicas) };
  const facts = [
    `${metadata.name} has ${placed} of ${replicas} placed`,
    pods.some(isWaiting) && `${pods.filter(isWaiting).length} Pending`,
    refusals.has(metadata.name) && `a pod refused (${refusals.get(metadata.name).split(/[:,]/)[0]})`,
  ];
  return { kind, name: metadata.name, ...counts, ...update(), words: facts.filter(Boolean).join(", ") };
}

function diagnostics(refused, accepted) {
  if (!refused.length && !accepted.length) return undefined;
  const errorOn = ({ kind, metadata: { name } }) => ({ severity: "error", kind, name });
  return {
    $contains: refused.length ? refused.map(errorOn) : undefined,
    $none: accepted.length ? { $anyOf: accepted.map(errorOn) } : undefined,
  };
}

/** `run` has the objects `before`, the settled state `after`, the change, and the manifests that were `refused`. */
export function outcome(run) {
  const { after, manifests, refused, lost } = run;
  const judged = workloadsOf(after.objects).map((workload) => judge(workload, run));
  const asked = judged.flatMap((each) =>
    ["updateCompletes", "allReplicasFit"].filter((form) => each[form]).map((form) => ({ form, ...each })),
  );
  // A workload whose pods are refused may have an error for that.
  const accepted = manifests.filter((each) => !refused.includes(each) && !after.refusals.has(each.metadata.name));
  return {
    words: judged.map(({ words }) => words).join("; "),
    scenario: { nodes: lost && { lost }, expect: asked.map(({ form, name }) => ({ [form]: { name } })) },
    expect: {
      expectations: asked.map((each) => ({ verdict: each[each.form] })),
      scheduling: { $contains: judged.map(({ kind, name, replicas, update }) => ({ kind, name, replicas, update })) },
      diagnostics: diagnostics(refused, accepted),
    },
  };
}
