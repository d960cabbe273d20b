// The README and the docs as pages of the site.
import { copyFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { bundle, root } from "../bundle.mjs";
import { read, toHtml } from "./markdown.mjs";
import { sections } from "./sections.mjs";

export const css = read("www/static/site.css") + read("www/styles/manual.css");
const POLICY =
  "default-src 'self'; img-src 'self' data:; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'";

/** The README's tables list the docs, in the order in which they are best read. A table's title is their group. */
function chapters() {
  const readme = read("README.md");
  const docs = [...readme.matchAll(/^\| (Jobs|Reference) \|.*\n((?:\|.*\n)+)/gm)].flatMap(([, group, table]) =>
    [...table.matchAll(/^\| \[(.*?)\]\(docs\/(.*?)\.md\)/gm)].map(([, title, name]) => ({
      name,
      title,
      group,
      markdown: read(`docs/${name}.md`),
    })),
  );
  const changelog = { name: "CHANGELOG", title: "Changelog", group: docs.at(-1).group, markdown: read("CHANGELOG.md") };
  return [{ name: "index", title: "Overview", markdown: readme }, ...docs, changelog];
}

const head = (title) => `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · allocsim</title>`;

function page(chapter, all, site) {
  const body = toHtml(chapter.markdown, site);
  const address = ({ name }) => `${site}manual/${name}.html`;
  const headings = [...body.matchAll(/<h2 id="(.*?)">(.*?)<\/h2>/g)].map(
    ([, id, heading]) => `<li><a href="#${id}">${heading}</a>`,
  );
  const item = (other) =>
    other === chapter
      ? `<li><a href="${address(other)}" aria-current="page">${other.title}</a><ul>${headings.join("")}</ul>`
      : `<li><a href="${address(other)}">${other.title}</a>`;
  const list = (group) => {
    const items = all.filter((other) => other.group === group).map(item);
    return `${group ? `<p class="group">${group}</p>` : ""}<ul>${items.join("")}</ul>`;
  };
  const contents = [...new Set(all.map(({ group }) => group))].map(list).join("");
  const neighbour = (step, rel, word) => {
    const other = all[all.indexOf(chapter) + step];
    return other ? `<a rel="${rel}" href="${address(other)}"><small>${word}</small>${other.title}</a>` : "";
  };
  return `${head(chapter.title)}
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="${site}icon.svg"><link rel="stylesheet" href="${site}manual/manual.css">
<script src="${site}manual/manual.js"></script><script type="module" src="${site}manual/search.js"></script>
${body.includes("<alloc-sim") ? `<script type="module" src="${site}embed.js"></script>` : ""}
<header>
<a class="brand" href="${site}manual/index.html"><img src="${site}icon.svg" alt=""><b>allocsim</b> Manual</a>
<button class="button" id="theme" hidden aria-label="Switch between light and dark">◐</button>
<a class="button primary" href="${site}index.html">Open allocsim</a>
</header>
<div class="columns">
<nav aria-label="Manual"><div>
<form role="search" hidden><input type="search" placeholder="Search the manual" aria-label="Search the manual"><p role="status"></p><ol aria-label="Results"></ol></form>
<div class="wide">${contents}</div><details><summary>Contents</summary>${contents}</details>
</div></nav>
<main>${body}<footer>${neighbour(-1, "prev", "Previous")}${neighbour(1, "next", "Next")}</footer></main>
</div>
`;
}

/** The codes as one document that needs no other file. */
export const standaloneCodes = () =>
  `${head("Diagnostic codes")}<style>${css}</style><div class="columns"><main>${toHtml(read("docs/codes.md"))}</main></div>`;

export async function writeManual(site) {
  const folder = `${site}/manual`;
  const all = chapters();
  mkdirSync(folder, { recursive: true });
  for (const chapter of all) writeFileSync(`${folder}/${chapter.name}.html`, page(chapter, all, "../"));
  // Findings link to this address.
  const codes = all.find(({ name }) => name === "codes");
  writeFileSync(`${site}/codes.html`, page(codes, all, "./"));
  writeFileSync(`${folder}/manual.css`, css);
  copyFileSync(`${root}docs/screenshot.png`, `${folder}/screenshot.png`);
  cpSync(`${root}www/examples`, `${folder}/examples`, { recursive: true });
  // Not a module, so that it sets the theme before the first paint.
  await bundle({ entryPoints: ["www/src/manual/manual.ts"], format: "iife", outdir: folder });
  await bundle({ entryPoints: ["www/src/manual/search.ts"], outdir: folder });
  writeFileSync(`${folder}/sections.json`, JSON.stringify(all.flatMap(sections)));
}
