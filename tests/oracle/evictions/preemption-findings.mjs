// Compares a Report with a recorded preemption, fact by fact.
import { AGREEING, FALSE_NO, FALSE_YES, LUCK, UNKNOWN, WRONG_FACT } from "../classes.mjs";

function ofVictims({ victims }, { scheduling }) {
  // A `#` marks a pod that is not in the export.
  const all = (field) => [...new Set(scheduling.flatMap(({ placement }) => placement?.[field] ?? []))].sort();
  const [usual, others] = [all("preempted").filter((id) => !id.includes("#")), all("preemptedInOtherRuns")];
  const words = `victims: really [${victims.toSorted()}], allocsim [${usual}], in other runs [${others}]`;
  if (`${victims.toSorted()}` === `${usual}`) return { class: AGREEING, words };
  const isPossible = others.length > 0 && victims.every((id) => usual.includes(id) || others.includes(id));
  return { class: isPossible ? LUCK : WRONG_FACT, words };
}

function* ofWorkload({ name, replicas, placed }, { placement }, { verdict, actual, unchecked }) {
  const { fewest, most } = placement.luck ?? { fewest: placement.schedulable, most: placement.schedulable };
  const isPossible = fewest <= placed && placed <= most;
  const counted = `${name}: really ${placed} of ${replicas} placed, allocsim ${fewest}${most > fewest ? ` to ${most}` : ""}`;
  if (verdict === "unknown") {
    const doubts = unchecked.filter(({ isDecisive }) => isDecisive).map(({ code }) => code);
    return yield { class: UNKNOWN, words: counted, doubts, differs: !isPossible };
  }
  yield { class: placed === placement.schedulable ? AGREEING : isPossible ? LUCK : WRONG_FACT, words: counted };

  const fits = placed >= replicas;
  const words = `allReplicasFit ${name}: really ${placed} of ${replicas}, allocsim ${verdict}: ${actual}`;
  if (fits === (verdict === "holds")) yield { class: AGREEING, words };
  else if (!fits) yield { class: FALSE_YES, words };
  else yield { class: placement.luck && most >= replicas ? LUCK : FALSE_NO, words };
}

export function preemptionFindings({ real }, report) {
  const ofWorkloads = real.workloads.flatMap((workload, at) => {
    const entry = report.scheduling.find(({ kind, name }) => kind === workload.kind && name === workload.name);
    if (!entry?.placement) return [{ class: WRONG_FACT, words: `${workload.name} has no placement` }];
    return [...ofWorkload(workload, entry, report.expectations[at])];
  });
  return [ofVictims(real, report), ...ofWorkloads];
}

/** What the runs have covered. */
export const preemptionTraits = ({ real: { victims, workloads } }) => [
  victims.length > 0 && "preempting",
  victims.length > 1 && "preempting several",
  workloads.some(({ placed, replicas }) => placed < replicas) && "short of replicas",
];
