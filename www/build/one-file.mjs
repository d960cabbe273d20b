// Pages that carry what they need inside them.
import { readFileSync, writeFileSync } from "node:fs";
import { bundle, glue, selfContained, sha256 } from "./bundle.mjs";
import { css as manualCss, standaloneCodes } from "./manual/pages.mjs";

const source = (text) => `'sha256-${sha256(text, "base64")}'`;

/**
 * A page of the site with its styles and icon inline, which `allocsim render` leaves alone.
 * `policyOf` gets its policy, and the source that allows the styles.
 */
export function asOneDocument(site, page, policyOf) {
  const css = readFileSync(`${site}/site.css`, "utf8");
  return readFileSync(`${site}/${page}`, "utf8")
    .replace(/default-src[^"]*/, (policy) => policyOf(policy, source(css)))
    .replace(" opens-on-example", "")
    .replaceAll("icon.svg", `data:image/svg+xml;base64,${readFileSync(`${site}/icon.svg`, "base64")}`)
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${css}</style>`);
}

/** A page opened from disk can load no module and no worker by URL, so everything goes inline, allowed by its hash. */
export async function writeOneFile(site, wasmBytes) {
  const inline = async (options) =>
    (await bundle({ ...options, format: "iife", write: false, define: { "import.meta.url": '""' } })).outputFiles[0]
      .text;
  const assets = JSON.stringify({
    worker: await inline({ entryPoints: ["www/src/worker.ts"] }),
    wasm: wasmBytes.toString("base64"),
    reference: standaloneCodes(),
  });
  writeFileSync(`${glue}/inline.json`, assets);
  const script = await inline(selfContained);
  // The codes open from a blob, which inherits this policy.
  const policyOf = (_, styles) =>
    `default-src 'none'; img-src data:; worker-src blob:; style-src ${styles} ${source(manualCss)}; script-src ${source(script)} 'wasm-unsafe-eval'`;
  const page = asOneDocument(site, "index.html", policyOf)
    .replace(/<link rel="preload"[^>]*>/, "")
    .replace(/<script[^>]*><\/script>/, "")
    .replace("</body>", () => `<script>${script}</script></body>`);
  writeFileSync(`${site}/allocsim.html`, page);
}
