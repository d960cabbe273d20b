// The DOM that the page's components draw into. It takes over this thread's globals.
import { Window } from "happy-dom";
import { type DefaultTreeAdapterTypes as Parsed, defaultTreeAdapter as tree } from "parse5";

const window = new Window();
const ignore = (): void => undefined;

// Only what the components ask for. Timers stay Node's own, since happy-dom's swallow errors.
Object.assign(globalThis, {
  document: window.document,
  location: window.location,
  Element: window.Element,
  ShadowRoot: window.ShadowRoot,
  Text: window.Text,
  // To the wasm module, the global object must be a window, in which nothing ever happens.
  Window: { [Symbol.hasInstance]: (value: unknown): boolean => value === globalThis },
  addEventListener: ignore,
  removeEventListener: ignore,
  BroadcastChannel: undefined,
});

/** Only elements and text, which is all that an embed's content is read from. */
function copy(node: Parsed.ChildNode): Node[] {
  if (tree.isTextNode(node)) return [document.createTextNode(node.value)];
  return tree.isElementNode(node) ? [copyElement(node)] : [];
}

function copyElement({ tagName, attrs, childNodes }: Parsed.Element): Element {
  const element = document.createElement(tagName);
  // A parser takes names such as `@click`, which the DOM refuses.
  for (const { name, value } of attrs) if (/^[a-z][\w-]*$/.test(name)) element.setAttribute(name, value);
  for (const child of childNodes.flatMap(copy)) element.append(child);
  return element;
}

/** In a paragraph, it comes with what follows that, where `contentOf` may find its code. */
export function toElement(node: Parsed.Element): Element {
  const parent = node.parentNode;
  if (parent?.nodeName !== "p") return copyElement(node);
  const paragraph = copyElement(parent);
  const siblings = parent.parentNode?.childNodes.filter((sibling) => tree.isElementNode(sibling)) ?? [];
  const after = siblings.indexOf(parent) + 1;
  document.createElement("div").append(paragraph, ...siblings.slice(after, after + 2).map(copyElement));
  const place = parent.childNodes.filter((child) => tree.isElementNode(child)).indexOf(node);
  return paragraph.children[place] as Element;
}
