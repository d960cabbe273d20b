// Trunk's post-build hook: adds the scripts, the manual and the one-file page to the wasm module, and renders the site.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { glue, root } from "./bundle.mjs";
import { writeElement } from "./element.mjs";
import { writeManual } from "./manual/pages.mjs";
import { writeOneFile } from "./one-file.mjs";
import { renderer, writeRenderer } from "./renderer.mjs";

const site = process.env.TRUNK_STAGING_DIR;
const LINKED = ["index.html", "embed.html", "codes.html", "manual/index.html", "embed.js"];
const pages = Object.fromEntries(LINKED.map((page) => [page, page]));

mkdirSync(glue, { recursive: true });
for (const name of readdirSync(site).filter((name) => name.startsWith("allocsim-ui"))) {
  copyFileSync(`${site}/${name}`, `${glue}/${name}`);
  rmSync(`${site}/${name}`);
}
const wasmBytes = readFileSync(`${glue}/allocsim-ui_bg.wasm`);
const { wasm } = await writeElement(site, wasmBytes, pages);
// For hosts that serve a file's compressed twin. It is a quarter smaller than gzip makes it.
writeFileSync(`${site}/${wasm}.br`, brotliCompressSync(wasmBytes));

cpSync(`${root}www/static`, site, { recursive: true });
for (const page of [`${site}/index.html`, `${site}/embed.html`]) {
  // Without injected scripts, Trunk leaves its own instruction in the page.
  const html = readFileSync(page, "utf8").replace(/<link data-trunk[^>]*>/, "");
  writeFileSync(page, html.replace("allocsim.wasm", wasm));
}
await writeManual(site);
await writeOneFile(site, wasmBytes);
await writeRenderer(site, pages, wasmBytes);
// Its output shows only if it fails, since many examples raise warnings on purpose.
execFileSync(process.execPath, [`${renderer}/cli.js`, "render", site], { stdio: "pipe" });
