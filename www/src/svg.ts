// A chart as a standalone SVG file. Charts mix HTML and SVG, so this traces what the browser has laid out.

const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "font-family",
  "font-size",
  "font-weight",
  "paint-order",
  "display",
];
const MARGIN = 16;
/** How far down a line of text its baseline is. */
const BASELINE = 0.78;

function make(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** Not every SVG viewer knows `color(srgb …)`, which mixed colours compute to. */
const toRgba = (paint: string): string =>
  paint.replace(
    /color\(srgb (\S+) (\S+) ([^ )]+)(?: \/ (\S+))?\)/,
    (_, r: string, g: string, b: string, alpha = "1") =>
      `rgba(${[r, g, b].map((part) => Math.round(Number(part) * 255)).join()},${alpha})`,
  );

/** A copy of an SVG with its stylesheet's effect written into it. */
function painted(original: Element): Element {
  const copy = original.cloneNode(true) as Element;
  const copies = copy.querySelectorAll("*");
  original.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of PAINT) {
      if (!element.hasAttribute(name)) copies[index]?.setAttribute(name, toRgba(style.getPropertyValue(name)));
    }
  });
  return copy;
}

/** A text node's lines, each with the place where it starts. */
function linesOf(node: Text): { box: DOMRect; text: string }[] {
  const lines: { box: DOMRect; text: string }[] = [];
  const range = new Range();
  for (const { 0: word, index } of node.data.matchAll(/[^\s-]+-?\s*|-\s*/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const box = range.getClientRects()[0];
    const last = lines.at(-1);
    if (box && last?.box.top === box.top) last.text += word;
    else if (box) lines.push({ box, text: word });
  }
  return lines;
}

/** Where something that the browser has laid out goes in the file. */
type Place = (box: DOMRect) => { x: number; y: number; width: number; height: number };

/** An HTML element's background and border, if it has either. */
function traceBox(element: Element, place: Place): SVGElement[] {
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  const stroke = parseFloat(style.borderTopWidth) > 0 ? toRgba(style.borderTopColor) : "none";
  const fill = toRgba(style.backgroundColor);
  if (stroke === "none" && fill === "rgba(0, 0, 0, 0)") return [];
  const rx = Math.min(parseFloat(style.borderTopLeftRadius), box.height / 2);
  return [make("rect", { ...place(box), fill, stroke, rx })];
}

function traceText(node: Text, parent: Element, place: Place): SVGElement[] {
  const style = getComputedStyle(parent);
  return linesOf(node).map((line) => {
    const { x, y, height } = place(line.box);
    const text = make("text", {
      fill: toRgba(style.color),
      "font-family": style.fontFamily,
      "font-size": style.fontSize,
      "font-weight": style.fontWeight,
      x,
      y: y + height * BASELINE,
      "text-decoration": parent.closest("s") ? "line-through" : "none",
    });
    text.textContent = line.text;
    return text;
  });
}

function traceSvg(element: SVGElement, place: Place): SVGElement {
  const overflow = getComputedStyle(element).overflowX === "visible" ? "visible" : "hidden";
  const frame = make("svg", { ...place(element.getBoundingClientRect()), overflow });
  frame.append(...painted(element).childNodes);
  return frame;
}

export function toSvg(chart: Element, root: Element): string {
  const origin = chart.getBoundingClientRect();
  const place: Place = (box) => ({
    x: box.x - origin.x + MARGIN,
    y: box.y - origin.y + MARGIN,
    width: box.width,
    height: box.height,
  });
  const parts: Element[] = [...root.querySelectorAll(".defs > defs")].map(painted);
  // A table that scrolls reaches beyond the chart.
  let right = origin.right;

  function trace(element: Element): void {
    right = Math.max(right, element.getBoundingClientRect().right);
    if (element instanceof SVGElement) return void parts.push(traceSvg(element, place));
    parts.push(...traceBox(element, place));
    for (const child of element.childNodes) {
      if (child instanceof Element) trace(child);
      else if (child instanceof Text) parts.push(...traceText(child, element, place));
    }
  }

  trace(chart);
  const width = Math.ceil(right - origin.x) + 2 * MARGIN;
  const height = Math.ceil(origin.height) + 2 * MARGIN;
  const fill = getComputedStyle(root.firstElementChild ?? root).backgroundColor;
  const svg = make("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  svg.append(make("rect", { width, height, fill }), ...parts);
  // XML cannot hold control characters, not even escaped.
  return new XMLSerializer().serializeToString(svg).replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, "\ufffd");
}
