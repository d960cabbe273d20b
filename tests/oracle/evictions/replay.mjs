// Compares allocsim with the recorded drains or preemptions. It needs no control plane.
// Usage: ./dev oracle replay drains|preemption [SEED...]. ALLOCSIM names another build of the CLI.
import { DISAGREEMENTS, report, startDisagreements } from "../allocsim.mjs";
import { CLASSES, DISAGREEING, WRONG_FACT } from "../classes.mjs";
import { readRecording, recordedSeeds } from "../recordings.mjs";
import { drainFindings, drainTraits } from "./drain-findings.mjs";
import { preemptionFindings, preemptionTraits } from "./preemption-findings.mjs";

const [sort, ...named] = process.argv.slice(2);
const [findings, traits] = sort === "drains" ? [drainFindings, drainTraits] : [preemptionFindings, preemptionTraits];
const seeds = named.length ? named : recordedSeeds(sort);
if (!seeds.length) {
  console.error(`Nothing is recorded. Run ./dev oracle ${sort} first.`);
  process.exit(2);
}

function compare(recorded) {
  try {
    return findings(recorded, report(recorded));
  } catch (error) {
    return [{ class: WRONG_FACT, words: error.message.split("\n", 3).join(" ") }];
  }
}

const keepDisagreement = startDisagreements();
const runs = Object.fromEntries(["all", ...CLASSES.toReversed()].map((row) => [row, 0]));
const count = (rows) => new Set(rows).forEach((row) => (runs[row] = (runs[row] ?? 0) + 1));

for (const seed of seeds) {
  const recorded = readRecording(sort, seed);
  const found = compare(recorded);
  const worst = CLASSES.find((name) => found.some((each) => each.class === name));
  count([
    "all",
    worst,
    ...traits(recorded)
      .filter(Boolean)
      .map((trait) => `really ${trait}`),
  ]);
  count(found.flatMap(({ doubts = [] }) => doubts.map((code) => `in doubt: ${code}`)));

  // A doubt excuses a difference, which is still worth a look.
  const differing = found.filter((each) => DISAGREEING.includes(each.class) || each.differs);
  if (differing.length) console.log([`${seed} ${worst}`, ...differing.map(({ words }) => words)].join("\n  "));
  if (DISAGREEING.includes(worst)) keepDisagreement(recorded);
}

console.table(runs);
const disagrees = DISAGREEING.some((name) => runs[name]);
if (disagrees) console.log(`Each disagreement is in ${DISAGREEMENTS}.`);
process.exitCode = disagrees ? 1 : 0;
