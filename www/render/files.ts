// The files of a site.
import { chmodSync, existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";

/** The paths within `folder`, with `/` between their steps. Links may lead out of the site, so none is followed. */
export function* pagesIn(folder: string, within = ""): Generator<string> {
  for (const entry of readdirSync(join(folder, within), { withFileTypes: true })) {
    const path = within + entry.name;
    if (entry.isDirectory() && !["node_modules", ".git"].includes(entry.name)) yield* pagesIn(folder, `${path}/`);
    else if (entry.isFile() && /\.html?$/i.test(entry.name)) yield path;
  }
}

/** The file is either as it was, or all new. */
export function writeWhole(file: string, bytes: Uint8Array): void {
  const draft = join(dirname(file), `.${basename(file)}.${process.pid}-${threadId}.tmp`);
  try {
    writeFileSync(draft, bytes);
    if (existsSync(file)) chmodSync(draft, statSync(file).mode);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
