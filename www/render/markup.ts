// A drawing as declarative shadow DOM. `www/src/rendered` reads it in the browser.

export interface Framing {
  /** What `keyOf` gives for the element. */
  key: string;
  /** The time for which it was made, if the answer depends on that. */
  at?: Date;
  /** Where a reader without the simulator finds the YAML: at this address, or else in the element. */
  src?: string;
  hasContent: boolean;
  theme: string | null;
  height: string | null;
  styles: string;
  /** None where the page loads the same script itself. */
  script?: string;
}

/** Marks the template as allocsim's own. */
export const MARK = "data-allocsim";

const CSS_LENGTH = /^(\d*\.?\d+[a-z]*|(calc|min|max|clamp)\(.*\))$/;

function make(tag: string, attributes: Record<string, string | false | undefined>, ...children: Node[]): Element {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === "string") element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** HTML holds a field's state in attributes, where the components have set properties. */
function writeFields(root: Element): void {
  for (const field of root.querySelectorAll("input")) field.setAttribute("value", field.value);
  // A parser drops a line break that comes first.
  for (const field of root.querySelectorAll("textarea")) field.textContent = `\n${field.value}`;
  for (const field of root.querySelectorAll("select")) field.options[field.selectedIndex]?.setAttribute("selected", "");
  // After a reload, a browser would put back values that the answer knows nothing of.
  for (const field of root.querySelectorAll("input, textarea, select")) field.setAttribute("autocomplete", "off");
}

/** As one line of ASCII, it fits a page in any encoding, and leaves the page's line numbers as they were. */
const asOneLine = (html: string): string => html.replace(/[^ -~]/gu, (character) => `&#${character.codePointAt(0)};`);

/** Two renderings that are the same without their times say the same. */
export const withoutTimes = (html: string): string => html.replace(/\d{4}-\d\d-\d\d[T ][\d:.]+/g, "");

/** It shows where the YAML button cannot work. */
function written({ src, hasContent }: Framing): string {
  const title = (): Node => document.createTextNode("Its YAML");
  if (src !== undefined) return make("a", { class: "written", href: src }, title()).outerHTML;
  return hasContent
    ? make("details", { class: "written" }, make("summary", {}, title()), make("slot", {})).outerHTML
    : "";
}

export function markup(root: Element, framing: Framing): string {
  const { key, at, theme, height, styles, script } = framing;
  writeFields(root);
  // A strict policy forbids it in HTML. Only the page's splitter sets one, to what the stylesheet says too.
  for (const element of root.querySelectorAll("[style]")) element.removeAttribute("style");
  const answer = make("div", { class: "root rendered", "data-input": key, "data-at": at?.toISOString() });
  const isFixed = height !== null && CSS_LENGTH.test(height);
  const holder = make(
    "div",
    { class: isFixed ? "holder fixed" : "holder", "data-theme": (theme === "light" || theme === "dark") && theme },
    ...(isFixed ? [make("svg", { class: "strut", width: "0", height, "aria-hidden": "true" })] : []),
    answer,
  );
  // The components still hold their nodes, so these are lent and not moved.
  const [before, after] = holder.outerHTML.split(/(?=<\/div><\/div>$)/);
  const link = make("link", { rel: "stylesheet", href: styles }).outerHTML;
  const loader = script === undefined ? "" : make("script", { type: "module", src: script }).outerHTML;
  return asOneLine(
    `<template shadowrootmode="open" ${MARK}>${link}${loader}${before}${root.innerHTML}${written(framing)}${after}</template>`,
  );
}
