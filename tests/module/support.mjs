import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../browser/server.mjs";

const folders = [];
process.on("exit", () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), "allocsim-"));
  folders.push(folder);
  return folder;
}

const { version } = JSON.parse(readFileSync(`${root}package.json`, "utf8"));

/** Installs the package in an empty folder, and returns that. By default it is the tarball of `./dev pack`. */
export function installPackage(from = `${root}target/allocsim-${version}.tgz`) {
  const folder = emptyFolder();
  writeFileSync(`${folder}/package.json`, '{"type": "module"}');
  execFileSync("npm", ["install", "--offline", "--silent", from], { cwd: folder });
  return folder;
}

let cwd;

/**
 * The Report of the CLI that `cargo test` has built, for files named as the module names them. Only the CLI warns of an
 * empty one. Without `now`, it goes by this process's `SOURCE_DATE_EPOCH`.
 */
export function cliReport(input, spec, now) {
  cwd ??= emptyFolder();
  writeFileSync(`${cwd}/input.yaml`, input);
  if (spec)
    writeFileSync(`${cwd}/scenario.json`, JSON.stringify({ apiVersion: "allocsim/v1", kind: "Scenario", spec }));
  const files = spec ? ["input.yaml", "scenario.json"] : ["input.yaml"];
  return parseJson(
    spawnSync(`${root}target/debug/allocsim`, ["report", "-o", "json", "--allow", "empty-file", ...files], {
      cwd,
      env: { ...process.env, ...(now && { SOURCE_DATE_EPOCH: String(Date.parse(now) / 1000) }) },
      encoding: "utf8",
      maxBuffer: Infinity,
    }).stdout,
  );
}

/** Reads an integer beyond 2^53 as a BigInt. */
export function parseJson(text) {
  const marked = text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `{"$bigint":"${token}"}` : token,
  );
  return JSON.parse(marked, (_, value) => (value?.$bigint ? BigInt(value.$bigint) : value));
}
