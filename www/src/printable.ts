// A direction mark in a user's name would reorder the sentence around it, so each is spelt out, as the CLI does.
const MARKS = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const LABELS = ["title", "aria-label", "data-label"];

const spelt = (text: string): string => text.replace(MARKS, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`);

/** The editor and the fields show the user's own text, which must stay as it is. */
export function makePrintable(node: Node): void {
  if (node instanceof Text) {
    const text = spelt(node.data);
    if (text !== node.data && !node.parentElement?.closest(".cm-content, textarea")) node.data = text;
  } else if (node instanceof Element && !node.matches(".cm-line")) {
    cleanLabels(node);
    node.childNodes.forEach(makePrintable);
  }
}

function cleanLabels(element: Element): void {
  for (const name of LABELS) {
    const label = element.getAttribute(name);
    if (label && spelt(label) !== label) element.setAttribute(name, spelt(label));
  }
}

export function keepPrintable(root: HTMLElement): void {
  const observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) {
      if (type === "attributes") cleanLabels(target as Element);
      else if (type === "characterData") makePrintable(target);
      else addedNodes.forEach(makePrintable);
    }
  });
  observer.observe(root, { childList: true, characterData: true, attributeFilter: LABELS, subtree: true });
}
