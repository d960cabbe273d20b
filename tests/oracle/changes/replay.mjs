// Compares allocsim with the recorded changes. It needs no control plane.
// Usage: ./dev oracle replay [SEED...]. ALLOCSIM names another build of the CLI.
import { isDeepStrictEqual } from "node:util";
import { DISAGREEMENTS, report, startDisagreements } from "../allocsim.mjs";
import { compact } from "../compact.mjs";
import { AGREEING, CLASSES, DISAGREEING, UNKNOWN, WRONG_FACT } from "../classes.mjs";
import { readRecording, recordedSeeds } from "../recordings.mjs";
import { findings } from "./findings.mjs";

function compare(recorded) {
  try {
    return findings(recorded, report(recorded));
  } catch (error) {
    return [{ class: WRONG_FACT, words: error.message.split("\n", 3).join(" ") }];
  }
}

/** The compact case, unless what was stripped is read after all. */
function smallest(recorded, found) {
  const small = { ...recorded, input: compact(recorded.input) };
  const classes = (all) => all.map((each) => each.class);
  return isDeepStrictEqual(classes(compare(small)), classes(found)) ? small : recorded;
}

const seeds = process.argv.length > 2 ? process.argv.slice(2) : recordedSeeds("changes");
if (!seeds.length) {
  console.error("Nothing is recorded. Run ./dev oracle changes first.");
  process.exit(2);
}

const keepDisagreement = startDisagreements();
const rows = ["all", "really refused", "really hanging", "really short of replicas", ...CLASSES.toReversed()];
const table = Object.fromEntries(rows.map((row) => [row, { runs: 0, facts: 0 }]));
function count(row, facts, isRunCounted = facts > 0) {
  table[row] ??= { runs: 0, facts: 0 };
  table[row].runs += isRunCounted;
  table[row].facts += facts;
}

for (const seed of seeds) {
  const recorded = readRecording("changes", seed);
  const { scenario, expect, note } = recorded;
  const found = compare(recorded);
  count("all", found.length, true);
  count("really refused", expect.diagnostics?.$contains?.length ?? 0);
  count("really hanging", expect.scheduling.$contains.filter(({ update }) => update?.hangs).length);
  const isShort = ({ allReplicasFit }, at) => allReplicasFit && expect.expectations[at].verdict === "fails";
  count("really short of replicas", scenario.expect.filter(isShort).length);

  const ofClass = (name) => found.filter((each) => each.class === name);
  const worst = CLASSES.find((name) => ofClass(name).length) ?? AGREEING;
  for (const name of CLASSES) count(name, ofClass(name).length, name === worst);
  const doubts = ofClass(UNKNOWN).flatMap((each) => [...new Set(each.doubts)]);
  for (const code of new Set(doubts)) count(`${UNKNOWN}: ${code}`, doubts.filter((each) => each === code).length);

  if (!DISAGREEING.includes(worst)) continue;
  const [first, ...more] = DISAGREEING.flatMap(ofClass);
  const change = note.replace(/\. (Before|After): .*/, "");
  console.log(`${seed} ${worst} | ${change} | ${first.words}${more.length ? ` (and ${more.length} more)` : ""}`);
  keepDisagreement(smallest(recorded, found));
}

console.table(table);
const disagrees = DISAGREEING.some((name) => table[name].runs);
if (disagrees) console.log(`Each disagreement is a case in ${DISAGREEMENTS}.`);
process.exitCode = disagrees ? 1 : 0;
