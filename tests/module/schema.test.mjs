// The Scenario's JSON Schema, as an editor would use it. It must judge as the core does.
import Ajv from "ajv";
import { loadAll } from "js-yaml";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { root } from "../browser/server.mjs";
import { cliReport } from "./support.mjs";

const read = (path) => readFileSync(root + path, "utf8");
const accepts = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(read("dist/scenario.schema.json")));

test("it accepts the frozen Scenario, which has every field", () => {
  const scenarios = loadAll(read("tests/frozen/scenario-v1.yaml")).filter((object) => object?.kind === "Scenario");
  assert.notEqual(scenarios.length, 0);
  for (const scenario of scenarios) assert.ok(accepts(scenario), JSON.stringify(accepts.errors));
});

test("it has the core's limits", () => {
  for (const [spec, isValid] of [
    [{ batchSize: 100 }, true],
    [{ batchSize: 101 }, false],
    [{ trials: 0 }, true],
    [{ trials: -1 }, false],
    [{ trails: 1 }, false],
    [{ clusters: { eu: { availability: 1, failure: "Hanging" } } }, true],
    [{ clusters: { eu: { availability: 1.5 } } }, false],
    [{ clusters: { eu: { failure: "Slow" } } }, false],
    [{ expect: [{ unserved: { atMost: "1%" } }] }, true],
    [{ expect: [{ unserved: { atMost: "few" } }] }, false],
    [{ expect: [{ share: { atLeast: 0.5 } }] }, false],
  ]) {
    const faults = cliReport("", spec).diagnostics.filter(
      ({ severity, code }) => severity === "error" && code !== "expectation-failed",
    );
    const verdicts = [accepts({ apiVersion: "allocsim/v1", kind: "Scenario", spec }), faults.length === 0];
    assert.deepEqual(verdicts, [isValid, isValid], JSON.stringify(spec));
  }
});
