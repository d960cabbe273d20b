// The element's files. Each name but that of `embed.js` has a hash, so that no cache can mix two builds.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { bundle, elementStyles, sha256 } from "./bundle.mjs";

export const BANNER = "/* allocsim */";

/**
 * `pages` is that of `www/src/assets/names.ts`. Gives the names of the wasm and the styles.
 *
 * Each script is bundled alone. If `embed.js` shared a chunk, a cached copy that lost it could not even say so.
 */
export async function writeElement(outdir, wasmBytes, pages) {
  mkdirSync(outdir, { recursive: true });
  const write = (extension, content) => {
    const name = `allocsim-${sha256(content, "hex").slice(0, 8)}.${extension}`;
    writeFileSync(`${outdir}/${name}`, content);
    return name;
  };
  const names = { wasm: write("wasm", wasmBytes), pages };
  const script = async (source, options) => {
    const define = { NAMES: JSON.stringify(names) };
    const { metafile } = await bundle({ entryPoints: [source], outdir, define, metafile: true, ...options });
    return basename(Object.keys(metafile.outputs).find((path) => metafile.outputs[path].entryPoint === source));
  };
  const hashed = { entryNames: "allocsim-[name]-[hash]", chunkNames: "allocsim-[name]-[hash]" };
  names.worker = await script("www/src/worker.ts", hashed);
  names.live = await script("www/src/live.ts", { ...hashed, splitting: true });
  await script("www/src/embed.ts", { banner: { js: BANNER } });
  return { wasm: names.wasm, styles: write("css", await elementStyles()) };
}
