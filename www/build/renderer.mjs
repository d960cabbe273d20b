// `allocsim render`, with the files that it copies into a site: the element, and the pages that an embed links to.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { bundle, root, sha256 } from "./bundle.mjs";
import { BANNER, writeElement } from "./element.mjs";
import { standaloneCodes } from "./manual/pages.mjs";
import { asOneDocument } from "./one-file.mjs";

export const renderer = `${root}target/render`;

/** They stand among another site's files, so each has a name of allocsim's own. */
const PAGES = {
  "index.html": "allocsim-page.html",
  "embed.html": "allocsim-frame.html",
  "codes.html": "allocsim-codes.html",
  "embed.js": "embed.js",
};

/** `site` is the built site, whose element links to `sitePages`. */
export async function writeRenderer(site, sitePages, wasmBytes) {
  const assets = `${renderer}/assets`;
  rmSync(renderer, { recursive: true, force: true });
  const names = await writeElement(assets, wasmBytes, PAGES);
  const write = (page, html) =>
    writeFileSync(`${assets}/${PAGES[page]}`, html.replace("<title>", '<meta name="robots" content="noindex"><title>'));
  for (const page of ["index.html", "embed.html"])
    write(
      page,
      asOneDocument(site, page, (policy, styles) => `${policy}; style-src 'self' ${styles}`),
    );
  write("codes.html", standaloneCodes());

  const scriptHash = sha256(readFileSync(`${site}/embed.js`), "hex");
  const node = {
    platform: "node",
    target: "node20",
    outdir: renderer,
    keepNames: true,
    define: {
      BUILD: JSON.stringify({ ...names, banner: BANNER, pages: PAGES, site: { scriptHash, pages: sitePages } }),
    },
  };
  await bundle({ ...node, entryPoints: ["www/render/cli.ts"], banner: { js: "#!/usr/bin/env node" } });
  // Some of the DOM's dependencies are CommonJS.
  const require = 'import { createRequire as $require } from "node:module"; const require = $require(import.meta.url);';
  await bundle({ ...node, entryPoints: ["www/render/thread.ts"], banner: { js: require } });
}
