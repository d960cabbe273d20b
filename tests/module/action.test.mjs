// The steps of action.yml, run as a runner would run them, against a release on loopback.
import { load } from "js-yaml";
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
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

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    writeFileSync(`${folder}/${name}`, text);
  }
}

const git = (cwd, ...words) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

/** A clone of a branch that has changed `before` into `after`, by default as shallow as that of actions/checkout. */
function pullRequest(before, after, cloning = ["--depth=1"]) {
  const [origin, cwd] = [emptyFolder(), emptyFolder()];
  const commit = (files) => {
    write(origin, files);
    git(origin, "add", ".");
    git(origin, "commit", "--allow-empty", "--message=Change");
  };
  git(origin, "init", "--initial-branch=main");
  commit({});
  commit(before);
  git(origin, "switch", "--create", "change");
  commit(after);
  git(cwd, "clone", ...cloning, `file://${origin}`, ".");
  return { cwd, base: git(origin, "rev-parse", "main") };
}

async function runAction(files, { cwd = emptyFolder(), ref = "v1.2.3", ...inputs }) {
  const temp = emptyFolder();
  write(cwd, files);
  for (const name of ["path", "summary"]) writeFileSync(`${temp}/${name}`, "");
  const read = (name) => readFileSync(`${temp}/${name}`, "utf8");
  const context = {
    ...Object.fromEntries(
      Object.entries(action.inputs).map(([name, input]) => [`inputs.${name}`, inputs[name] ?? input.default]),
    ),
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
      execFile("bash", ["--norc", "-ec", step.run], { cwd, env, maxBuffer: Infinity }, (error, out, err) =>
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

test("a failed expectation fails the step, and the summary counts more findings than GitHub annotates", async () => {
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
  assert.equal(out.match(/^::warning .*zero-weight/gm).length, 12);
  assert.match(summary, /zero-weight.*And 11 more like this/s);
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

const SPLIT = { "manifests/a.yaml": example("weighted-split") };
const WORSE = { "manifests/a.yaml": example("zero-weight") };
const GATE = { paths: "manifests", "deny-worse": "true" };

test("a worse outcome leads the summary, and fails the step only where it is denied", async () => {
  const { cwd, base } = pullRequest(SPLIT, WORSE);
  const shown = await runAction({}, { cwd, base, paths: "manifests" });
  assert.equal(shown.status, 0, shown.err);
  assert.match(shown.summary, /^## Compared with the base\n\n\*\*Worse[^]*## After the change[^]*zero-weight/);
  assert.doesNotMatch(shown.out, /^::error/m);
  for (const name of [base, "main"]) {
    const denied = await runAction({}, { ...GATE, cwd, base: name });
    assert.deepEqual([denied.status, denied.summary], [1, shown.summary]);
    assert.match(denied.out, /^::error title=allocsim::An outcome is worse/m);
  }
});

test("a change for the better passes, also with a path that the base lacks", async () => {
  const change = pullRequest(WORSE, {
    ...SPLIT,
    "new/guard.yaml": scenario({ expect: [{ unserved: { atMost: 0 } }] }),
  });
  const { status, out, summary } = await runAction({}, { ...GATE, ...change, paths: "manifests\nnew", options: "-R" });
  assert.deepEqual([status, out], [0, ""]);
  assert.match(summary, /\*\*Better/);
});

test("an error fails the step although the base has it too", async () => {
  const change = pullRequest({ ...SPLIT, "manifests/b.yaml": "a: [" }, {});
  const { status, out, summary } = await runAction({}, { ...GATE, ...change });
  assert.equal(status, 1);
  assert.match(summary, /No outcome changes/);
  assert.doesNotMatch(out, /is worse/);
});

test("the checkout is left as it was, with its whole history", async () => {
  const { cwd } = pullRequest(SPLIT, WORSE, ["--single-branch"]);
  const state = () => ["status --porcelain", "worktree list", "log"].map((words) => git(cwd, ...words.split(" ")));
  const earlier = state();
  assert.equal((await runAction({}, { ...GATE, cwd, base: "main" })).status, 1);
  assert.deepEqual(state(), earlier);
});

test("rendered manifests are compared with a folder, and never with a commit that cannot have them", async () => {
  const files = { "out/a.yaml": example("zero-weight"), "main/out/a.yaml": example("weighted-split") };
  const inputs = { ...GATE, cwd: pullRequest(SPLIT, {}).cwd, paths: "out" };
  const folder = await runAction(files, { ...inputs, base: "./main" });
  assert.equal(folder.status, 1);
  assert.match(folder.summary, /\*\*Worse/);
  const branch = await runAction(files, { ...inputs, base: "main" });
  assert.equal(branch.status, 2);
  assert.match(branch.err, /base must be a folder/);
});

test("a gate that cannot compare fails with its cause", async () => {
  const { cwd, base } = pullRequest(SPLIT, {});
  for (const [inputs, cause] of [
    [{}, /deny-worse needs a base/],
    [{ base, "deny-worse": "yes" }, /true or false/],
    [{ base, paths: "\n" }, /names no file/],
    [{ base: "mian" }, /no commit, branch or tag/],
    [{ base: "--dry-run" }, /no commit, branch or tag/],
    [{ base: "$(touch a)" }, /no commit, branch or tag/],
    [{ base: "./gone" }, /gone: --path needs a folder/],
  ]) {
    const { status, err } = await runAction({}, { ...GATE, cwd, ...inputs });
    assert.equal(status, 2, err);
    assert.match(err, cause);
  }
  assert.equal(git(cwd, "status", "--porcelain"), "");
});

test("a summary that GitHub would drop is cut short, and says so", async () => {
  const policies = times(4000, (at) =>
    policy("eu", 1, 1, "eu-".repeat(20)).replace("metadata:", `metadata:\n  namespace: ${"game-".repeat(10)}${at}`),
  );
  const { status, summary } = await runAction({ "a.yaml": documents(policies) }, { paths: "a.yaml" });
  assert.equal(status, 0);
  assert.ok(Buffer.byteLength(summary) <= 2 ** 20);
  assert.match(summary.slice(0, 1000), /^\*\*This is cut short[^]*serves every request/);
});
