// Lays out the npm package in the folder that is given: the typed module, the element, the site and `allocsim render`.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { bundle, root, selfContained } from "./bundle.mjs";
import { renderer } from "./renderer.mjs";

const out = resolve(process.argv[2]);

for (const [name, built] of Object.entries({ site: `${root}dist`, render: renderer })) {
  rmSync(`${out}/${name}`, { recursive: true, force: true });
  cpSync(built, `${out}/${name}`, { recursive: true });
}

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
