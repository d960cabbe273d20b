// Trunk's post-build hook: adds the scripts, the manual and the one-file page to the wasm module.
import { createHash } from "node:crypto";
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { bundle, glue, root, selfContained } from "./bundle.mjs";
import { css as manualCss, standaloneCodes, writeManual } from "./manual/pages.mjs";

const site = process.env.TRUNK_STAGING_DIR;
const read = (path) => readFileSync(path, "utf8");

mkdirSync(glue, { recursive: true });
for (const name of readdirSync(site).filter((name) => name.startsWith("allocsim-ui"))) {
  copyFileSync(`${site}/${name}`, name.endsWith(".wasm") ? `${site}/allocsim.wasm` : `${glue}/${name}`);
  rmSync(`${site}/${name}`);
}
// For hosts that serve a file's compressed twin. It is a quarter smaller than gzip makes it.
writeFileSync(`${site}/allocsim.wasm.br`, brotliCompressSync(readFileSync(`${site}/allocsim.wasm`)));
cpSync(`${root}www/static`, site, { recursive: true });

await bundle({
  entryPoints: ["www/src/embed.ts", "www/src/worker.ts"],
  splitting: true,
  chunkNames: "[name]-[hash]",
  outdir: site,
});

// Without injected scripts, Trunk leaves its own instruction in the page.
writeFileSync(`${site}/index.html`, read(`${site}/index.html`).replace(/<link data-trunk[^>]*>/, ""));

await writeManual(site);

// A page opened from disk can load no module and no worker by URL, so everything goes inline, allowed by its hash.
const inline = async (options) =>
  (await bundle({ ...options, format: "iife", write: false, define: { "import.meta.url": '""' } })).outputFiles[0].text;
const assets = JSON.stringify({
  worker: await inline({ entryPoints: ["www/src/worker.ts"] }),
  wasm: readFileSync(`${site}/allocsim.wasm`, "base64"),
  reference: standaloneCodes(),
});
writeFileSync(`${glue}/inline.json`, assets);
const script = await inline(selfContained);
const css = read(`${site}/site.css`);
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
// The codes open from a blob, which inherits this policy.
const policy = `default-src 'none'; img-src data:; worker-src blob:; style-src ${hash(css)} ${hash(manualCss)}; script-src ${hash(script)} 'wasm-unsafe-eval'`;
const page = read(`${site}/index.html`)
  .replace(/default-src[^"]*/, policy)
  .replaceAll("icon.svg", `data:image/svg+xml;base64,${readFileSync(`${site}/icon.svg`, "base64")}`)
  .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${css}</style>`)
  .replace(/<link rel="preload"[^>]*>/, "")
  .replace(/<script[^>]*><\/script>/, "")
  .replace("</body>", () => `<script>${script}</script></body>`);
writeFileSync(`${site}/allocsim.html`, page);
