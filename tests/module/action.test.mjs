// The steps of action.yml, run as a runner would run them, against a release on loopback.
import { load } from "js-yaml";
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { documents, example, policy, scenario, times } from "../browser/inputs.mjs";
import { root, serve } from "../browser/server.mjs";
import { emptyFolder } from "./support.mjs";

const action = load(readFileSync(`${root}action.yml`, "utf8"));
const archive = execFileSync("tar", ["-czC", `${root}target/debug`, "allocsim"], { maxBuffer: Infinity });
const github = await serve({
  pages: { "/studio/allocsim/releases/download/v1.2.3/allocsim-Linux-X64.tar.gz": archive },
});
after(github.close);

async function runAction(files, { paths, options = action.inputs.options.default, ref = "v1.2.3" }) {
  const [cwd, temp] = [emptyFolder(), emptyFolder()];
  mkdirSync(`${cwd}/manifests`);
  for (const [name, text] of Object.entries(files)) writeFileSync(`${cwd}/${name}`, text);
  for (const name of ["path", "summary"]) writeFileSync(`${temp}/${name}`, "");
  const read = (name) => readFileSync(`${temp}/${name}`, "utf8");
  const context = {
    "inputs.paths": paths,
    "inputs.options": options,
    "github.action_ref": ref,
    "github.action_repository": "studio/allocsim",
  };
  let result;
  for (const step of action.runs.steps) {
    const own = Object.entries(step.env).map(([name, value]) => [name, context[value.match(/{{ (.*) }}/)[1]]]);
    const env = {
      PATH: read("path").replaceAll("\n", ":") + process.env.PATH,
      GITHUB_ACTION_PATH: root,
      GITHUB_PATH: `${temp}/path`,
      GITHUB_SERVER_URL: github.origin,
      GITHUB_STEP_SUMMARY: `${temp}/summary`,
      RUNNER_ARCH: "X64",
      RUNNER_OS: "Linux",
      RUNNER_TEMP: temp,
      ...Object.fromEntries(own),
    };
    result = await new Promise((resolve) =>
      execFile("bash", ["--norc", "-ec", step.run], { cwd, env }, (error, out, err) =>
        resolve({ status: error?.code ?? 0, out, err }),
      ),
    );
    if (result.status) break;
  }
  return { ...result, summary: read("summary"), cwd };
}

test("manifests that pass get their answer in the summary", async () => {
  const { status, out, summary } = await runAction({ "manifests/a.yaml": example("guard") }, { paths: "manifests" });
  assert.deepEqual([status, out], [0, ""]);
  assert.match(summary, /eu serves 75%/);
});

test("a failed expectation fails the step, and the summary has more findings than GitHub annotates", async () => {
  const files = {
    "my policies.yaml": documents(times(12, (at) => policy(`c${at}`, 0))),
    "guard.yaml": scenario({ expect: [{ unserved: { atMost: 0 } }] }) + "metadata: {name: eu down}\n",
  };
  const { status, out, summary } = await runAction(files, {
    paths: "my policies.yaml\nguard.yaml\n",
    options: "--scenario 'eu down'",
  });
  assert.equal(status, 1);
  assert.match(out, /^::error file=guard.yaml,.*expectation-failed/m);
  assert.equal(summary.match(/zero-weight/g).length, 12);
});

test("the inputs are never run as commands", async () => {
  const { status, cwd } = await runAction({}, { paths: "$(touch a)", options: "--scenario `touch a`" });
  assert.deepEqual([status, existsSync(`${cwd}/a`)], [2, false]);
});

test("a missing file, and a missing release, fail with their cause", async () => {
  const file = await runAction({}, { paths: "gone.yaml" });
  assert.deepEqual([file.status, file.summary], [2, ""]);
  assert.match(file.err, /^allocsim: gone.yaml: .*\n$/);
  const release = await runAction({}, { paths: "manifests", ref: "v9.9.9" });
  assert.notEqual(release.status, 0);
  assert.match(release.err, /404/);
});
