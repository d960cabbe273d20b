// What the site, the one-file page and the npm package have in common.
import { build } from "esbuild";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../", import.meta.url));
/** wasm-bindgen's output is bundled, so it waits here instead of in the site. tsconfig.json names the files. */
export const glue = `${root}target/glue`;

/** Imports a stylesheet as its minified text, for `adoptedStyleSheets`. */
const cssText = {
  name: "css-text",
  setup(plugin) {
    plugin.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ entryPoints: [path], bundle: true, minify: true, write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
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
