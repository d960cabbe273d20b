// Runs each command that the manual shows with its output. The manual may show fewer lines, and cut them short.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../browser/server.mjs";

const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(`${root}docs`)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const squeeze = (text) => text.replace(/ +/g, " ").trim();

for (const page of pages) {
  const text = readFileSync(root + page, "utf8");
  for (const [, command, shown] of text.matchAll(/```console.*\n\$ allocsim (.*)\n([^`]*(?:`[^`]+`[^`]*)*?)```/g)) {
    test(`${page}: allocsim ${command}`, () => {
      const printed = squeeze(
        execFileSync(`${root}target/debug/allocsim`, command.split(" "), { cwd: root, encoding: "utf8" }),
      );
      for (const line of shown.split("\n").map(squeeze))
        assert.ok(printed.includes(line), `${line}\nis not in\n${printed}`);
    });
  }
  test(`${page}: its links lead somewhere`, () => {
    const targets = [...text.matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, target]) =>
      join(root, dirname(page), target),
    );
    assert.deepEqual(
      targets.filter((target) => !existsSync(target)),
      [],
    );
  });
}
