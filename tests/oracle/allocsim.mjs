// The CLI under test, and where the comparisons leave their files.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const TARGET = fileURLToPath(new URL("../../target", import.meta.url));
const CLI = process.env.ALLOCSIM ?? `${TARGET}/debug/allocsim`;
export const RECORDINGS = `${TARGET}/oracle`;
export const DISAGREEMENTS = `${TARGET}/oracle/disagreements.jsonl`;

/** The Report on a conformance case, at the time at which the tests run such cases. */
export function report({ input, scenario }) {
  const asked = scenario && JSON.stringify({ apiVersion: "allocsim/v1", kind: "Scenario", spec: scenario });
  const { stdout, stderr, status, error } = spawnSync(CLI, ["report", "-o", "json", "-"], {
    input: asked ? `${input}\n---\n${asked}` : input,
    encoding: "utf8",
    env: { ...process.env, SOURCE_DATE_EPOCH: "1767225600" },
    timeout: 60_000,
    maxBuffer: Infinity,
  });
  if (status !== 0 && status !== 1) throw new Error(`${CLI} gave no Report: ${stderr?.trim() || error?.message}`);
  return JSON.parse(stdout);
}

/** Empties the file of disagreements, and gives the function that adds a case to it. */
export function startDisagreements() {
  mkdirSync(`${TARGET}/oracle`, { recursive: true });
  writeFileSync(DISAGREEMENTS, "");
  return (conformanceCase) => appendFileSync(DISAGREEMENTS, `${JSON.stringify(conformanceCase)}\n`);
}
