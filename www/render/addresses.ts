// Between the addresses on a page and the files of its site.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { unescape } from "node:querystring";
import { isOursOrMissing, SCRIPT } from "./assets";

export interface Site {
  folder: string;
  /** The path or the URL at which it is served, if the user has said. */
  base?: string;
}

const USUAL_FOLDER = "allocsim/";
/** Stands for the site's host, whose name is not known. */
const HOST = "https://site.invalid";

const encoded = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

export class Addresses {
  /** The site's root, and what the page's own addresses are relative to. */
  #root: URL;
  #page: URL;
  /** The folder of the site that has, or is to have, allocsim's files. It is empty, or ends in `/`. */
  readonly assets: string;
  /** Whether the page loads the script in that folder itself. */
  readonly hasScript: boolean;

  /** `scripts` are the addresses of the page's modules, and `baseHref` is that of its `<base>`. */
  constructor(
    readonly site: Site,
    path: string,
    scripts: string[],
    baseHref = "",
  ) {
    const script = scripts.find((address) => posix.basename(address) === SCRIPT);
    this.#root = new URL((site.base ?? this.#impliedBase(script)).replace(/\/?$/, "/"), HOST);
    const own = new URL(encoded(path), this.#root);
    this.#page = URL.canParse(baseHref, own.href) ? new URL(new URL(baseHref, own).pathname, own) : own;
    const named = script === undefined ? undefined : this.pathOf(script);
    this.hasScript = named !== undefined && isOursOrMissing(join(site.folder, named));
    this.assets = this.hasScript && named ? named.slice(0, -SCRIPT.length) : USUAL_FOLDER;
  }

  /** A script at `/docs/allocsim/embed.js`, where the site has no such file, says that the site is served at `/docs/`. */
  #impliedBase(script = ""): string {
    const isUsual = /^\/(?!\/)/.test(script) && script.endsWith(`/${USUAL_FOLDER}${SCRIPT}`);
    return isUsual && !existsSync(join(this.site.folder, script))
      ? script.slice(0, -(USUAL_FOLDER + SCRIPT).length)
      : "/";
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

  /** The address of one of allocsim's files. A relative one holds wherever the site is put. */
  ofAsset(name: string): string {
    const { pathname } = new URL(encoded(this.assets + name), this.#root);
    if (this.site.base !== undefined) return pathname;
    const relative = posix.relative(new URL(".", this.#page).pathname, pathname);
    return relative.startsWith("../") ? relative : `./${relative}`;
  }
}
