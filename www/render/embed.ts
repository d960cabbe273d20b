// One element: its answer as markup, and what is wrong with it.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "../module/report";
import { embeddedIn, keyOf } from "../src/embedded";
import type { Addresses } from "./addresses";
import { install, SCRIPT, STYLES } from "./assets";
import { toElement } from "./dom";
import { draw, type Drawing, errorsInBaseline, type Input } from "./draw";
import { markup } from "./markup";
import type { Found } from "./scan";

export interface Problem {
  severity: "error" | "warning";
  message: string;
}

export interface Rendering {
  /** Empty for an element that is left to answer in the browser. */
  html: string;
  problems: Problem[];
}

export interface Context {
  addresses: Addresses;
  /** In seconds since 1970. */
  now: number;
  /** The markup that the element has from an earlier run. */
  earlier: string;
  isUtf8: boolean;
}

const EXPECT_ERROR = "expect-error";
const EMPTY =
  'It is empty. If it stands in a `<p>`, which ends at a `<pre>`, put it in a `<div>`. If a script fills it, write `value=""`.';

const error = (message: string): Problem => ({ severity: "error", message });
const unrendered = (...problems: Problem[]): Rendering => ({ html: "", problems });

function read(address: string, addresses: Addresses): string | undefined {
  const path = addresses.pathOf(address);
  const file = path === undefined ? undefined : join(addresses.site.folder, path);
  if (!file || !statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  return legacyHookDecode(readFileSync(file), "utf-8");
}

function missing(address: string, addresses: Addresses): Problem {
  const hint = address.startsWith("/") ? " If the site is served under a path, name that with --base." : "";
  const path = addresses.pathOf(address);
  const sought = path && path !== address ? ` It would be \`${path}\`.` : "";
  return error(`\`${address}\` is no file of the site.${sought}${hint}`);
}

function worded({ code, line, message, cure }: Diagnostic, source: string): Problem {
  return error(`${message} ${cure} [${code}, line ${line} of ${source}]`);
}

/** `expect-error` accepts any error, or with codes in it, those. It fails in its turn once such an error is gone. */
function unexpected(errors: Diagnostic[], expected: string | null, source: string): Problem[] {
  if (expected === null) return errors.map((finding) => worded(finding, source));
  const codes = expected.split(/[\s,]+/).filter((code) => code !== "" && code !== "true");
  if (codes.length === 0) return errors.length > 0 ? [] : [error(`It has \`${EXPECT_ERROR}\`, but shows no error.`)];
  const absent = codes.filter((code) => !errors.some((finding) => finding.code === code));
  return [
    ...errors.filter(({ code }) => !codes.includes(code)).map((finding) => worded(finding, source)),
    ...absent.map((code) => error(`It expects the error \`${code}\`, but does not show it.`)),
  ];
}

/** As in the browser, the later of `value` and `src` counts. */
function valueOf(element: Element): string | undefined {
  const last = element.getAttributeNames().findLast((name) => name === "value" || name === "src");
  return last === "value" ? (element.getAttribute("value") ?? "") : undefined;
}

export async function renderEmbed({ node, earlierAt }: Found, context: Context): Promise<Rendering> {
  const { addresses, now } = context;
  const element = toElement(node);
  const embedded = embeddedIn(element, valueOf(element));
  const key = keyOf(embedded);
  const isPage = element.getAttribute("page") === "";
  const pages = install(join(addresses.site.folder, addresses.assets));
  // An empty `value` awaits a script.
  if (valueOf(element) === "") return unrendered();
  if (!isPage && embedded.src === undefined && !embedded.text.trim()) return unrendered(error(EMPTY));
  if (!context.isUtf8 && /\P{ASCII}/u.test(key)) return unrendered(error("The page is not UTF-8. Save it as that."));

  const files = [embedded.src, embedded.baseline].filter((address) => address !== undefined);
  const remote = files.find((address) => !addresses.isOnThisHost(address));
  if (remote) {
    const message = `\`${remote}\` is on another host, so this embed is neither rendered nor checked.`;
    return unrendered({ severity: "warning", message });
  }
  const texts = new Map(files.map((address) => [address, read(address, addresses)]));
  const absent = files.filter((address) => texts.get(address) === undefined);
  if (absent.length > 0) return unrendered(...absent.map((address) => missing(address, addresses)));
  const textAt = (address?: string): string | undefined => (address === undefined ? undefined : texts.get(address));

  const input: Input = {
    embedded,
    isPage,
    text: textAt(embedded.src) ?? embedded.text,
    baseline: textAt(embedded.baseline),
    url: (page) => (pages[page] ? addresses.ofAsset(pages[page]) : ""),
  };
  const htmlAt = (seconds: number, { root, readsClock }: Drawing): string =>
    markup(root, {
      key,
      at: readsClock ? seconds : undefined,
      theme: element.getAttribute("theme"),
      height: element.getAttribute("height"),
      styles: addresses.ofAsset(STYLES),
      script: addresses.hasScript ? undefined : addresses.ofAsset(SCRIPT),
    });
  const { html, errors, mistakes } = await draw(input, now, (drawing) => ({ ...drawing, html: htmlAt(now, drawing) }));
  // Time alone is no reason to write the page again, since such an answer is made anew for each reader.
  const isAsBefore =
    earlierAt !== undefined && context.earlier === (await draw(input, earlierAt, (then) => htmlAt(earlierAt, then)));

  const inBaseline = input.baseline === undefined ? [] : errorsInBaseline(input.baseline, now);
  return {
    html: isAsBefore ? context.earlier : html,
    problems: [
      ...mistakes.map(error),
      ...unexpected(errors, element.getAttribute(EXPECT_ERROR), embedded.src ?? "its YAML"),
      ...inBaseline.map((finding) => worded(finding, embedded.baseline ?? "")),
    ],
  };
}
