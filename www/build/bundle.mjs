// What the site, the one-file page and the npm package have in common.
import lightDark from "@csstools/postcss-light-dark-function";
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import postcss from "postcss";

export const root = fileURLToPath(new URL("../../", import.meta.url));
/** wasm-bindgen's output is bundled, so it waits here instead of in the site. tsconfig.json names the files. */
export const glue = `${root}target/glue`;

export const sha256 = (content, encoding) => createHash("sha256").update(content).digest(encoding);

/** The element's styles. `light-dark()` is newer than the oldest browsers, which get a form of their own. */
export async function elementStyles() {
  const entryPoints = [`${root}www/styles/index.css`];
  const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, write: false });
  return (await postcss([lightDark()]).process(outputFiles[0].text, { from: undefined })).css;
}

/** Imports them as text, for `adoptedStyleSheets`. */
const cssText = {
  name: "css-text",
  setup(plugin) {
    plugin.onLoad({ filter: /\.css$/ }, async () => ({ contents: await elementStyles(), loader: "text" }));
  },
};

/** @param {import("esbuild").BuildOptions} options */
export function bundle(options) {
  return build({
    absWorkingDir: root,
    bundle: true,
    minify: true,
    format: "esm",
    // A browser that is too old must still parse the script, to say so.
    target: "es2020",
    plugins: [cssText],
    ...options,
  });
}

/** The element with its worker and wasm inside it. */
export const selfContained = {
  entryPoints: ["www/src/embed.ts"],
  alias: { "allocsim-assets": "./www/src/assets/inline.ts" },
};
