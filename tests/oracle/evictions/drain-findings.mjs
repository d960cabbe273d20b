// Compares a Report with a recorded drain, fact by fact.
import { AGREEING, FALSE_NO, FALSE_YES, LUCK, UNKNOWN, WRONG_FACT } from "../classes.mjs";

const ending = ({ outcome, waiting }) => `${outcome} with ${waiting} waiting`;
const blockerNames = (blockers) =>
  [...new Set(blockers.map(({ reason, namespace, name }) => `${reason} ${namespace}/${name}`))].sort().join(", ");
const doubtsOf = ({ unchecked }) => unchecked.filter(({ isDecisive }) => isDecisive).map(({ code }) => code);

/** Where several pods are held, or have raced for what a budget allows, any of them may be the one that is named. */
function isPrinted({ kubectl, pods }, { node, held, printed, printedLater }, gone) {
  const named = pods.find((pod) => kubectl.includes(pod));
  // A `#` marks a pod that is not in the export.
  const isDrawn = held.length > 1 || named?.includes("#") || gone.includes(`${named} left ${node}`);
  const sentences = isDrawn ? held.map(({ pod }) => kubectl.replace(named, pod)) : [kubectl];
  return sentences.some((sentence) => [...printed, ...printedLater].some((line) => line.includes(sentence)));
}

function* ofNode(real, ours, gone) {
  const possible = (ours.luck?.possible ?? [ours]).map(ending);
  const words = `${real.node}: really ${ending(real)}, allocsim ${possible.join(" or ")}`;
  const isPossible = possible.includes(ending(real));
  if (ours.verdict === "unknown") yield { class: UNKNOWN, words, doubts: doubtsOf(ours), differs: !isPossible };
  else yield { class: ending(ours) === ending(real) ? AGREEING : isPossible ? LUCK : WRONG_FACT, words };

  if (real.outcome !== "blocked" || ours.outcome !== "blocked") return;
  const [theirs, own] = [blockerNames(real.held), blockerNames(ours.blockers)];
  const isLuck = ours.luck?.possible.some(({ outcome }) => outcome !== "blocked");
  yield {
    class: theirs === own ? AGREEING : isLuck ? LUCK : WRONG_FACT,
    words: `${real.node}: really held by ${theirs}, allocsim ${own}`,
  };
  for (const blocker of theirs === own ? ours.blockers : [])
    yield {
      class: blocker.kubectl && isPrinted(blocker, real, gone) ? AGREEING : WRONG_FACT,
      words: `kubectl never printed: ${blocker.kubectl}`,
    };
}

function* ofNodes(real, drains) {
  for (const [at, drained] of real.drains.entries()) {
    // The Report shows the worst run, which may be blocked before the real one.
    if (!drains[at] && drains.at(-1)?.outcome === "blocked") return;
    if (drains[at]?.node === drained.node) yield* ofNode(drained, drains[at], real.gone);
    else yield { class: WRONG_FACT, words: `${drained.node} has no entry` };
  }
}

function ofGuard({ completes }, { drains, expectations: [guard] }) {
  const words = `drainCompletes: really ${completes}, allocsim ${guard.verdict}: ${guard.actual}`;
  if (guard.verdict === "unknown") return { class: UNKNOWN, words, doubts: doubtsOf(guard) };
  if (completes === (guard.verdict === "holds")) return { class: AGREEING, words };
  if (!completes) return { class: FALSE_YES, words };
  return { class: drains.some(({ luck }) => luck?.completing > 0) ? LUCK : FALSE_NO, words };
}

export const drainFindings = ({ real }, report) => [ofGuard(real, report), ...ofNodes(real, report.drains)];

/** What the runs have covered. */
export function drainTraits({ real: { drains, completes, gone } }) {
  const reasons = drains.flatMap(({ held }) => held.map(({ reason }) => `blocked: ${reason}`));
  const isPreempting = gone.some((words) => words.includes(" preempted "));
  return [
    completes ? "completing" : reasons.length ? "blocked" : "leaving pods waiting",
    ...reasons,
    isPreempting && "preempting",
  ];
}
