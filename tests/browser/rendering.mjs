// Sites for `allocsim render` to work on.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./server.mjs";

export const RENDER = `${root}target/render/cli.js`;

export const element = (text, attributes = "") =>
  `<alloc-sim ${attributes}><pre>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</pre></alloc-sim>`;

export const pageWith = (body, head = "") =>
  `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Docs</title><link rel="icon" href="data:,">${head}<main><h1>Docs</h1>${body}<p id="after">The end.</p></main>`;

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Runs it in the site's folder, so that it names each page by its path there. */
export const render = (folder, { options = [], env, script = RENDER } = {}) =>
  spawnSync(process.execPath, [script, "render", ...options, "."], {
    cwd: folder,
    env: { ...process.env, ...env },
    encoding: "utf8",
  });

/** From now on, `window.shift` adds up the page's layout shifts, also those that follow an input. */
export const watchShifts = (page) =>
  page.addInitScript(() => {
    window.shift = 0;
    const add = (list) => list.getEntries().forEach(({ value }) => (window.shift += value));
    new PerformanceObserver(add).observe({ type: "layout-shift", buffered: true });
  });
