// The npm package, as a user installs it. `cargo test` holds the native core to each conformance case, and this holds
// the wasm module to the native core: for every case, the whole Report must be the same, to the last bit.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { documents, example, policy, scenario } from "../browser/inputs.mjs";
import { root } from "../browser/server.mjs";
import { cliReport, installPackage, parseJson } from "./support.mjs";

// Both sides read the same clock.
process.env.SOURCE_DATE_EPOCH = "1767225600";

const folder = installPackage();
writeFileSync(`${folder}/use.js`, 'import "allocsim/element"; export * from "allocsim";');
const { analyze } = await import(`${folder}/use.js`);

for (const suite of readdirSync(`${root}tests/conformance`).filter((name) => name.endsWith(".jsonl"))) {
  test(`${suite} gives the CLI's Reports`, async () => {
    for (const { id, input, inputBase64, scenario } of readFileSync(`${root}tests/conformance/${suite}`, "utf8")
      .trim()
      .split("\n")
      .map(parseJson)) {
      const given = input ?? Buffer.from(inputBase64, "base64");
      assert.deepEqual(await analyze(given, scenario), cliReport(given, scenario), id);
    }
  });
}

test("so does each example", async () => {
  for (const text of readdirSync(`${root}www/examples`).map((name) => example(name.replace(".yaml", "")))) {
    assert.deepEqual(await analyze(text), cliReport(text));
  }
});

test("without SOURCE_DATE_EPOCH, now is the clock", async (t) => {
  t.after(() => (process.env.SOURCE_DATE_EPOCH = "1767225600"));
  assert.equal((await analyze("")).now, "2026-01-01T00:00:00Z");
  delete process.env.SOURCE_DATE_EPOCH;
  const before = Math.floor(Date.now() / 1000) * 1000;
  const now = Date.parse((await analyze("")).now);
  assert.ok(before <= now && now <= Date.now());
});

test("only an integer beyond 2^53 is a BigInt, in both directions", async () => {
  const { routing } = await analyze(documents(policy("a", 2n ** 53n - 1n), policy("b", 2n ** 53n + 1n)), {
    seed: 2n ** 63n - 1n,
  });
  assert.deepEqual(
    routing[0].tiers[0].members.map((member) => member.weight),
    [2 ** 53 - 1, 2n ** 53n + 1n],
  );
  assert.equal(routing[0].sample.seed, 2n ** 63n - 1n);
});

test("a given Scenario is followed instead of the text's", async () => {
  const text = documents(policy("a", 1), scenario({ trials: 5 }) + "metadata: {name: own}\n");
  const report = await analyze(text, { apiVersion: "allocsim/v1", kind: "Scenario", spec: { trials: 7 } });
  assert.equal(report.routing[0].sample.trials, 7);
  await assert.rejects(analyze(7), TypeError);
});

function typeErrors(program) {
  writeFileSync(`${folder}/use.ts`, program);
  const options = ["--strict", "--noEmit", "--module", "nodenext", "use.ts"];
  return spawnSync(`${root}node_modules/.bin/tsc`, options, { cwd: folder, encoding: "utf8" }).stdout;
}

test("a program written against release 0.1's types still compiles", () => {
  assert.equal(typeErrors(readFileSync(`${root}tests/frozen/release-0.1/types.ts`, "utf8")), "");
});

test("the types refuse a misread Report and a misspelt Scenario", () => {
  const errors = typeErrors(`import { analyze } from "allocsim";
    const weight: number = (await analyze("")).routing[0].tiers[0].members[0].weight;
    await analyze("", { trails: 5 });`);
  assert.match(errors, /bigint/);
  assert.match(errors, /trails/);
});
