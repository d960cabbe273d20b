// The manifests that an author has written inside the element.

/** The text of a code block, also of one that a highlighter has cut into lines or put beside line numbers. */
export function contentOf(element: Element): string {
  const block = [...element.querySelectorAll("pre")].at(-1) ?? element.querySelector("code") ?? element;
  const copy = block.cloneNode(true) as Element;
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  return dedent(copy.textContent.replace(/^\s*\n/, "").trimEnd());
}

function dedent(text: string): string {
  const lines = text.split("\n");
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin) + "\n").join("");
}
