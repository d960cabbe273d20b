// The files that an embed needs in its site. The build lays them beside this script.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Pages } from "../src/assets/names";
import { writeWhole } from "./files";

/** The build fills this in. */
declare const BUILD: {
  wasm: string;
  styles: string;
  /** How each `embed.js` begins. */
  banner: string;
  pages: Pages;
  /** The whole site of this release, with its manual. */
  site: { scriptHash: string; pages: Pages };
};

const FOLDER = new URL("assets/", import.meta.url);
export const WASM = new URL(BUILD.wasm, FOLDER);
export const STYLES = BUILD.styles;
export const SCRIPT = "embed.js";
export const OWN_PAGES = Object.values(BUILD.pages);

const installed = new Map<string, Pages>();

/** Whether the file is allocsim's script, of whichever release, or there is none yet. */
export const isOursOrMissing = (script: string): boolean =>
  !existsSync(script) || readFileSync(script, "utf8").startsWith(BUILD.banner);

function copyInto(folder: string): Pages {
  const script = join(folder, SCRIPT);
  const present = existsSync(script) ? readFileSync(script) : undefined;
  if (present && createHash("sha256").update(present).digest("hex") === BUILD.site.scriptHash) return BUILD.site.pages;
  if (present?.includes("alloc-sim") === false) throw new Error(`${script} is in the way of allocsim's own script`);
  mkdirSync(folder, { recursive: true });
  // The script comes last, so that it never names a file that is not there yet.
  for (const name of [...readdirSync(FOLDER).filter((name) => name !== SCRIPT), SCRIPT]) {
    const [bytes, file] = [readFileSync(new URL(name, FOLDER)), join(folder, name)];
    if (!existsSync(file) || !readFileSync(file).equals(bytes)) writeWhole(file, bytes);
  }
  return BUILD.pages;
}

/** Sees to it that `folder` has them, and gives the pages that are there to link to. */
export function install(folder: string): Pages {
  const pages = installed.get(folder) ?? copyInto(folder);
  installed.set(folder, pages);
  return pages;
}
