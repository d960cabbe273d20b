// The manifests that an author has written inside the element.

/** What highlighters put among the lines: their numbers, and buttons. */
const DECORATION = 'button, .gutter, .ln, .linenos, .line-number, [aria-hidden="true"], [style*="user-select:none"]';

/**
 * Markdown puts a tag that it does not know into a paragraph. A browser ends that, and the element, at the code block,
 * and makes an empty paragraph of what is left.
 */
function pushedOut(element: Element): Element | undefined {
  const paragraph = element.parentElement;
  if (paragraph?.localName !== "p" || element.nextSibling || element.textContent.trim()) return undefined;
  const block = paragraph.nextElementSibling;
  const rest = block?.nextElementSibling;
  return block && rest?.localName === "p" && !rest.textContent.trim() ? block : undefined;
}

function blocksIn(parent: Element): Element[] {
  // Line numbers may have a block of their own.
  const blocks = [...parent.querySelectorAll("pre")].filter(({ textContent }) => /[^\d\s]/.test(textContent));
  return blocks.length > 0 ? blocks : [parent.querySelector("code") ?? parent];
}

/** However a highlighter has cut it into lines. */
function textOf(block: Element): string {
  const copy = block.cloneNode(true) as Element;
  for (const decoration of copy.querySelectorAll(DECORATION)) decoration.remove();
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  for (const line of [...copy.querySelectorAll("div")].reverse()) {
    const isEnded = line.textContent.endsWith("\n") || line.nextSibling?.nodeValue?.startsWith("\n");
    if (!isEnded) line.append("\n");
  }
  return dedent(copy.textContent.replace(/^\s*\n/, "").trimEnd());
}

/** Each code block is a document, or several. */
export const contentOf = (element: Element): string =>
  blocksIn(pushedOut(element) ?? element)
    .map(textOf)
    .join("---\n");

function dedent(text: string): string {
  const lines = text.split("\n");
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin) + "\n").join("");
}
