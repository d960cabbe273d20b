// The README and the docs as pages of the site.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { root } from "./bundle.mjs";

const read = (path) => readFileSync(root + path, "utf8");
const css = read("www/static/site.css") + read("www/build/manual.css");
const titleOf = (markdown) => markdown.match(/^# (.*)/)[1];

/** A link to a doc leads to its page. One to any other file of the repository has no page, and becomes text. */
function relink(token) {
  if (!["link", "image"].includes(token.type) || /^(https?:|#)/.test(token.href)) return;
  const file = basename(token.href).replace("README.md", "index.md");
  if (/\.(md|png)(#|$)/.test(file)) token.href = file.replace(".md", ".html");
  else Object.assign(token, { type: "text" });
}

/** A whole document, which needs no other file. */
export function page(markdown, nav = "") {
  const body = new Marked(gfmHeadingId(), { walkTokens: relink }).parse(markdown);
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>allocsim: ${titleOf(markdown)}</title><link rel="icon" href="data:,"><style>${css}</style>
${nav}<main>${body.replace(/<(pre|table)>/g, '<$1 tabindex="0">')}</main>
`;
}

export function writeManual(folder) {
  const readme = read("README.md");
  const docs = readdirSync(`${root}docs`).filter((name) => name.endsWith(".md"));
  // The README lists them in the order in which they are best read.
  docs.sort((a, b) => readme.lastIndexOf(`docs/${a}`) - readme.lastIndexOf(`docs/${b}`));
  const pages = [["index", readme], ...docs.map((name) => [basename(name, ".md"), read(`docs/${name}`)])];
  mkdirSync(folder, { recursive: true });
  for (const [name, markdown] of pages) {
    const link = ([other, text]) =>
      `<a href="${other}.html"${other === name ? ' aria-current="page"' : ""}>${other === "index" ? "Overview" : titleOf(text)}</a>`;
    const nav = `<nav aria-label="Manual"><a href="../index.html">← Open allocsim</a>${pages.map(link).join("")}</nav>`;
    writeFileSync(`${folder}/${name}.html`, page(markdown, nav));
  }
  copyFileSync(`${root}docs/screenshot.png`, `${folder}/screenshot.png`);
}
