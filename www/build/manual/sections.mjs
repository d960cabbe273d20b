// What the manual's search looks through.
import { parseFragment } from "parse5";
import { toHtml } from "./markdown.mjs";

const textOf = (node) => node.value ?? (node.childNodes ?? []).map(textOf).join("");

/** Each heading of a chapter with the text under it, as `Section` in `www/src/manual/search.ts`. */
export function sections({ name, title, markdown }) {
  const all = [{ id: `${name}.html`, chapter: title, heading: title, text: "" }];
  for (const node of parseFragment(toHtml(markdown)).childNodes) {
    if (node.tagName === "h2" || node.tagName === "h3") {
      const anchor = node.attrs.find((attribute) => attribute.name === "id").value;
      all.push({ id: `${name}.html#${anchor}`, chapter: title, heading: textOf(node), text: "" });
    } else if (node.tagName !== "h1") {
      all.at(-1).text += textOf(node);
    }
  }
  return all.map((section) => ({ ...section, text: section.text.replace(/\s+/g, " ").trim() }));
}
