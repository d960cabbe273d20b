// Between the addresses on a page and the files of its site.
import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { unescape } from "node:querystring";
import { isOursOrMissing, SCRIPT } from "./assets";
import type { Links } from "./scan";

export interface Site {
  folder: string;
  /** The path or the URL at which it is served, if the user has said. */
  base?: string;
}

const USUAL_FOLDER = "allocsim/";
/** Stands for the site's host, whose name is not known. */
const HOST = "https://site.invalid";

const encoded = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

const isFromRoot = (address: string): boolean => /^\/(?!\/)/.test(address);

/** A script at `/docs/allocsim/embed.js` says that the site is at `/docs/`, unless its other files are at the root. */
function impliedBase(folder: string, script: string, resources: string[]): string {
  const usual = USUAL_FOLDER + SCRIPT;
  if (!isFromRoot(script) || !script.endsWith(`/${usual}`)) return "/";
  const isFile = (address: string): boolean =>
    statSync(join(folder, address), { throwIfNoEntry: false })?.isFile() ?? false;
  return resources.filter(isFromRoot).some(isFile) ? "/" : script.slice(0, -usual.length);
}

export class Addresses {
  /** The site's root, and what the page's own addresses are relative to. */
  readonly #root: URL;
  readonly #page: URL;
  /** Whether the path at which the site is served is known. */
  readonly #isPlaced: boolean;
  /** The folder of the site that has, or is to have, allocsim's files. It is empty, or ends in `/`. */
  readonly assets: string;
  /** Whether the page loads the script in that folder itself. */
  readonly hasScript: boolean;

  constructor(
    readonly site: Site,
    path: string,
    { scripts, resources, baseHref = "" }: Links,
  ) {
    const script = scripts.find((address) => posix.basename(address) === SCRIPT) ?? "";
    this.#root = new URL((site.base ?? impliedBase(site.folder, script, resources)).replace(/\/?$/, "/"), HOST);
    const own = new URL(encoded(path), this.#root);
    this.#page = URL.canParse(baseHref, own.href) ? new URL(new URL(baseHref, own).pathname, own) : own;
    const named = script ? this.pathOf(script) : undefined;
    this.hasScript = named !== undefined && isOursOrMissing(join(site.folder, named));
    this.assets = this.hasScript && named ? named.slice(0, -SCRIPT.length) : USUAL_FOLDER;
    // A host serves `404.html` at any depth, where no relative address holds.
    this.#isPlaced = site.base !== undefined || (this.hasScript && isFromRoot(script)) || path === "404.html";
  }

  isOnThisHost(address: string): boolean {
    return !URL.canParse(address, this.#page.href) || new URL(address, this.#page).origin === this.#root.origin;
  }

  /** The path within the site's folder. None for an address that leads out of it. */
  pathOf(address: string): string | undefined {
    if (!URL.canParse(address, this.#page.href) || !this.isOnThisHost(address)) return undefined;
    const { pathname } = new URL(address, this.#page);
    if (!pathname.startsWith(this.#root.pathname)) return undefined;
    const path = unescape(pathname.slice(this.#root.pathname.length));
    return path.split(/[/\\]/).includes("..") ? undefined : path;
  }

  /** The address of one of allocsim's files. It is relative for as long as the site's path is not known. */
  ofAsset(name: string): string {
    const { pathname } = new URL(encoded(this.assets + name), this.#root);
    if (this.#isPlaced) return pathname;
    const relative = posix.relative(new URL(".", this.#page).pathname, pathname);
    return relative.startsWith("../") ? relative : `./${relative}`;
  }
}
