// What a page's HTML holds for allocsim, and where, as a browser would parse it.
import { type DefaultTreeAdapterTypes as Parsed, defaultTreeAdapter as tree, html, parse } from "parse5";
import { MARK } from "./markup";

export interface Found {
  node: Parsed.Element;
  line: number;
  /** The stretch of the text that the answer takes: that of an earlier answer, or else just after the start tag. */
  start: number;
  end: number;
  /** Whether it lacks its end tag, and so has taken in what follows it. */
  isUnclosed: boolean;
}

export interface Links {
  /** The addresses of its module scripts. */
  scripts: string[];
  /** The addresses of all its scripts and linked files. */
  resources: string[];
  /** That of its `<base>`. */
  baseHref?: string;
}

const attribute = (node: Parsed.Element, name: string): string | undefined =>
  node.attrs.find((each) => each.name === name)?.value;

/** In the order of the text. A page may nest deeper than the stack allows. */
function* elementsIn(parent: Parsed.ParentNode): Generator<Parsed.Element> {
  const waiting = parent.childNodes.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (!tree.isElementNode(node)) continue;
    if (node.namespaceURI === html.NS.HTML) yield node;
    for (const child of node.childNodes.toReversed()) waiting.push(child);
  }
}

/** allocsim's own pages take their text from their address, unless they are marked as opening on an example. */
const isRenderable = (node: Parsed.Element): boolean =>
  attribute(node, "page") === undefined || attribute(node, "opens-on-example") !== undefined;

function found(node: Parsed.Element): Found[] {
  const tag = node.sourceCodeLocation?.startTag;
  if (!tag) return [];
  const isBlank = (child: Parsed.ChildNode): boolean =>
    ["template", "br", "#comment"].includes(child.nodeName) || (tree.isTextNode(child) && !child.value.trim());
  const isUnclosed = !node.sourceCodeLocation?.endTag && !node.childNodes.every(isBlank);
  const place = { node, line: tag.startLine, start: tag.endOffset, end: tag.endOffset, isUnclosed };
  const isEarlier = (child: Parsed.ChildNode): child is Parsed.Template =>
    child.nodeName === "template" && attribute(child, MARK) !== undefined;
  const earlier = node.childNodes.find(isEarlier);
  if (!earlier?.sourceCodeLocation) return [place];
  const { startOffset: start, endOffset: end } = earlier.sourceCodeLocation;
  tree.detachNode(earlier);
  return [{ ...place, start, end }];
}

const addresses = (nodes: Parsed.Element[], name: string): string[] =>
  nodes.flatMap((node) => attribute(node, name) ?? []);

export function scan(text: string): Links & { embeds: Found[] } {
  // To a browser, a byte order mark is no part of the text. A space keeps the offsets.
  const elements = [...elementsIn(parse(text.replace(/^\uFEFF/, " "), { sourceCodeLocationInfo: true }))];
  const named = (tag: string): Parsed.Element[] => elements.filter(({ tagName }) => tagName === tag);
  const modules = named("script").filter((script) => attribute(script, "type") === "module");
  return {
    embeds: named("alloc-sim")
      .filter(isRenderable)
      .flatMap(found)
      .sort((one, other) => one.start - other.start),
    scripts: addresses(modules, "src"),
    resources: [...addresses(named("script"), "src"), ...addresses(named("link"), "href")],
    baseHref: addresses(named("base"), "href")[0],
  };
}
