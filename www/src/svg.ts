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

function make(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** Not every SVG viewer knows `color(srgb …)`, which mixed colours compute to. */
const legacy = (paint: string): string =>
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
      if (!element.hasAttribute(name)) copies[index]?.setAttribute(name, legacy(style.getPropertyValue(name)));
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
    const [box, last] = [range.getClientRects()[0], lines.at(-1)];
    if (box && last?.box.top === box.top) last.text += word;
    else if (box) lines.push({ box, text: word });
  }
  return lines;
}

export function toSvg(chart: Element, root: Element): string {
  const origin = chart.getBoundingClientRect();
  const place = (box: DOMRect): Record<string, number> => ({
    x: box.x - origin.x + MARGIN,
    y: box.y - origin.y + MARGIN,
    width: box.width,
    height: box.height,
  });
  const parts: Element[] = [...root.querySelectorAll(".defs > defs")].map(painted);
  let right = origin.right;

  function trace(element: Element): void {
    const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
    right = Math.max(right, box.right);
    if (element instanceof SVGElement) {
      const frame = make("svg", { ...place(box), overflow: style.overflowX === "visible" ? "visible" : "hidden" });
      frame.append(...painted(element).childNodes);
      return void parts.push(frame);
    }
    const stroke = parseFloat(style.borderTopWidth) > 0 ? legacy(style.borderTopColor) : "none";
    const [fill, rx] = [legacy(style.backgroundColor), Math.min(parseFloat(style.borderTopLeftRadius), box.height / 2)];
    if (stroke !== "none" || fill !== "rgba(0, 0, 0, 0)") parts.push(make("rect", { ...place(box), fill, stroke, rx }));
    const font = {
      fill: legacy(style.color),
      "font-family": style.fontFamily,
      "font-size": style.fontSize,
      "font-weight": style.fontWeight,
    };
    for (const child of element.childNodes) {
      if (child instanceof Element) trace(child);
      for (const line of child instanceof Text ? linesOf(child) : []) {
        const { x = 0, y = 0 } = place(line.box);
        const text = make("text", {
          ...font,
          x,
          y: y + line.box.height * 0.78,
          "text-decoration": element.closest("s") ? "line-through" : "none",
        });
        text.textContent = line.text;
        parts.push(text);
      }
    }
  }

  trace(chart);
  const [width, height] = [Math.ceil(right - origin.x) + 2 * MARGIN, Math.ceil(origin.height) + 2 * MARGIN];
  const svg = make("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  svg.append(
    make("rect", { width, height, fill: getComputedStyle(root.firstElementChild ?? root).backgroundColor }),
    ...parts,
  );
  // XML cannot hold control characters, not even escaped.
  return new XMLSerializer().serializeToString(svg).replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, "\ufffd");
}
