// `npm install` of the repository itself. The build takes minutes, so here `dev prepare` hands over the one just made.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { root } from "../browser/server.mjs";
import { emptyFolder, installPackage } from "./support.mjs";

const manifest = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
const filesOf = (folder) => readdirSync(`${folder}/node_modules/allocsim`, { recursive: true }).sort();

test("a git URL gives the tarball's files, and builds once", () => {
  const [repository, log] = [emptyFolder(), `${emptyFolder()}/log`];
  for (const name of [".gitignore", ".npmrc", "LICENSE", "README.md"])
    copyFileSync(root + name, `${repository}/${name}`);
  writeFileSync(`${repository}/package.json`, JSON.stringify({ ...manifest, devDependencies: {} }));
  writeFileSync(`${repository}/dev`, `echo "$1" >>'${log}'; cp -r '${root}target/npm/'{*.js,*.d.ts,render,site} .`);
  const commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test";
  execFileSync("sh", ["-c", commit], { cwd: repository });

  assert.deepEqual(filesOf(installPackage(`git+file://${repository}`)), filesOf(installPackage()));
  assert.equal(readFileSync(log, "utf8"), "prepare\n");
});

test("without Rust, the build says so and nothing else", () => {
  const [folder, bin] = [emptyFolder(), emptyFolder()];
  copyFileSync(`${root}dev`, `${folder}/dev`);
  for (const program of ["bash", "dirname", "node", "npm"])
    symlinkSync(execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim(), `${bin}/${program}`);
  const options = { cwd: folder, env: { PATH: bin }, encoding: "utf8" };
  const { status, stderr } = spawnSync("bash", ["--norc", "-c", manifest.scripts.prepare], options);
  assert.equal(status, 2);
  assert.match(stderr, /^Building allocsim needs Rust .* https:\/\/rustup.rs.*\n$/);
});

test("the package has the crate's version, description and licence", () => {
  const crate = readFileSync(`${root}Cargo.toml`, "utf8");
  for (const key of ["version", "description", "license"])
    assert.ok(crate.includes(`\n${key} = "${manifest[key]}"`), key);
});
