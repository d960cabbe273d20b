// One element: its answer as markup, and what is wrong with it.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { embeddedIn, keyOf } from "../src/embedded";
import type { Addresses } from "./addresses";
import { install, SCRIPT, STYLES } from "./assets";
import { toElement } from "./dom";
import { diagnosticsOf, draw, type Drawing, type Input } from "./draw";
import { markup, withoutTimes } from "./markup";
import { error, inAttributes, inBaseline, inYaml, type Problem, warning } from "./problems";
import type { Found } from "./scan";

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

const UNCLOSED = "It has no `</alloc-sim>`, and so hides what follows it. In HTML, `/>` does not end it.";
const EMPTY =
  'It is empty. If it stands in a `<p>`, which ends at a `<pre>`, put it in a `<div>`. If a script fills it, write `value=""`.';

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

/** As in the browser, the later of `value` and `src` counts. */
function valueOf(element: Element): string | undefined {
  const last = element.getAttributeNames().findLast((name) => name === "value" || name === "src");
  return last === "value" ? (element.getAttribute("value") ?? "") : undefined;
}

export async function renderEmbed({ node, isUnclosed }: Found, context: Context): Promise<Rendering> {
  const { addresses, now } = context;
  if (isUnclosed) return unrendered(error(UNCLOSED));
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
  if (remote)
    return unrendered(warning(`\`${remote}\` is on another host, so this embed is neither rendered nor checked.`));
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
  const htmlOf = ({ root, readsClock }: Drawing): string =>
    markup(root, {
      key,
      at: readsClock ? new Date(now * 1000) : undefined,
      src: embedded.src,
      hasContent: !isPage && !element.hasAttribute("value") && element.textContent.trim() !== "",
      theme: element.getAttribute("theme"),
      height: element.getAttribute("height"),
      styles: addresses.ofAsset(STYLES),
      script: addresses.hasScript ? undefined : addresses.ofAsset(SCRIPT),
    });
  const drawn = await draw(input, now, (drawing) => ({ ...drawing, html: htmlOf(drawing) }));
  // A later time alone is no reason to write the page again.
  const isAsBefore = drawn.readsClock && withoutTimes(drawn.html) === withoutTimes(context.earlier);
  return {
    html: isAsBefore ? context.earlier : drawn.html,
    problems: [
      ...drawn.mistakes.map(error),
      ...inAttributes(element),
      ...inYaml(element, drawn.diagnostics, embedded.src ?? "its YAML"),
      ...(embedded.baseline ? inBaseline(diagnosticsOf(input.baseline ?? "", now), embedded.baseline) : []),
    ],
  };
}
