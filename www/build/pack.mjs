// Lays out the npm package in target/npm: the typed module, the element and the site.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { bundle, root, selfContained } from "./bundle.mjs";

const out = `${root}target/npm`;
const cargo = (key) => readFileSync(`${root}Cargo.toml`, "utf8").match(new RegExp(`^${key} = "(.*)"`, "m"))[1];

rmSync(out, { recursive: true, force: true });
cpSync(`${root}dist`, `${out}/site`, { recursive: true });
for (const file of ["README.md", "LICENSE"]) cpSync(root + file, `${out}/${file}`);

const types = `${root}target/types`;
rmSync(types, { recursive: true, force: true });
execFileSync(
  "tsc",
  ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--rootDir", ".", "--outDir", types],
  { cwd: root, stdio: "inherit" },
);
cpSync(`${types}/www/module`, out, { recursive: true });

// With the wasm inline, no bundler has to be told about an asset, and Node and browsers run the same file.
const define = { "import.meta.url": '""' };
await bundle({ entryPoints: ["www/module/index.ts"], define, outfile: `${out}/index.js` });
await bundle({ ...selfContained, define, outfile: `${out}/element.js` });

const entry = (name) => ({ types: `./${name}.d.ts`, default: `./${name}.js` });
const manifest = {
  name: "allocsim",
  version: cargo("version"),
  description: cargo("description"),
  license: cargo("license"),
  type: "module",
  types: "./index.d.ts",
  exports: {
    ".": entry("index"),
    "./element": entry("element"),
    "./site/*": "./site/*",
    "./package.json": "./package.json",
  },
  sideEffects: ["./element.js", "./site/*"],
  engines: { node: ">=20" },
};
writeFileSync(`${out}/package.json`, JSON.stringify(manifest, null, 2));
