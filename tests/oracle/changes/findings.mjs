// Compares a Report with a recorded case, fact by fact.
import { AGREEING, FALSE_NO, FALSE_YES, LUCK, UNKNOWN, WRONG_FACT } from "../classes.mjs";

const isLuck = ({ update, placement, replicas } = {}) =>
  update?.isBadLuck || (placement?.luck && placement.luck.most === replicas);

function classOf(real, ours, entry) {
  if ((real.$anyOf ?? [real]).includes(ours)) return AGREEING;
  if (ours === "unknown") return UNKNOWN;
  if (ours === "holds") return FALSE_YES;
  return isLuck(entry) ? LUCK : FALSE_NO;
}

function* verdicts({ scenario, expect }, report) {
  for (const [at, asked] of scenario.expect.entries()) {
    const [[form, { name }]] = Object.entries(asked);
    const [real, { verdict, actual, unchecked }] = [expect.expectations[at].verdict, report.expectations[at]];
    const entry = report.scheduling.find((each) => each.name === name);
    yield {
      class: classOf(real, verdict, entry),
      name,
      doubts: verdict === "unknown" ? unchecked.filter(({ isDecisive }) => isDecisive).map(({ code }) => code) : [],
      words: `${form} ${name}: really ${real.$anyOf?.[0] ?? real}, allocsim ${verdict}: ${actual}`,
    };
  }
}

function* refusals({ expect: { diagnostics = {} } }, report) {
  const errorOn = ({ kind, name }) =>
    report.diagnostics.find((each) => each.severity === "error" && each.kind === kind && each.name === name);
  for (const refused of diagnostics.$contains ?? []) {
    const words = `${refused.name}: really refused, allocsim has no error`;
    yield { class: errorOn(refused) ? AGREEING : FALSE_YES, words };
  }
  for (const accepted of diagnostics.$none?.$anyOf ?? []) {
    const error = errorOn(accepted);
    yield {
      class: error ? FALSE_NO : AGREEING,
      words: `${accepted.name}: really accepted, allocsim: ${error?.message}`,
    };
  }
}

/** The fields of a workload's entry are held against it only where its verdicts have not told of trouble already. */
function* fields({ expect }, report, judged) {
  for (const { kind, name, replicas, update } of expect.scheduling.$contains) {
    const entry = report.scheduling.find((each) => each.kind === kind && each.name === name);
    const classes = judged.filter((each) => each.name === name).map((each) => each.class);
    const differing = (field, real, ours) =>
      real === undefined || real === ours
        ? []
        : [{ class: WRONG_FACT, words: `${field} of ${name}: really ${real}, allocsim ${ours}` }];
    if (!entry) yield { class: WRONG_FACT, words: `${kind} ${name} has no entry` };
    if (!entry || classes.includes(UNKNOWN)) continue;
    yield* differing("replicas", replicas, entry.replicas);
    // A workload that has no pod at all has its verdict, and no update to tell of.
    if (classes.every((each) => each === AGREEING) && (entry.update || entry.placement?.isApplied))
      yield* differing("update.hangs", update?.hangs, entry.update?.hangs);
  }
}

/** Each finding has a `class` and `words`; an unknown verdict has the codes of its `doubts`. */
export function findings(recorded, report) {
  const judged = [...verdicts(recorded, report)];
  return [...refusals(recorded, report), ...judged, ...fields(recorded, report, judged)];
}
