// One doc as HTML. A worked example becomes a live element, and a code gets the input that raises it.
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/yaml";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { deflateSync } from "node:zlib";
import { root } from "../bundle.mjs";

const EXAMPLE = /www\/examples\/[\w-]+\.yaml/g;

export const read = (path) => readFileSync(root + path, "utf8");
const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function highlighted(yaml) {
  let html = "";
  const add = (text, classes) => (html += classes ? `<span class="${classes}">${escape(text)}</span>` : escape(text));
  highlightCode(yaml, parser.parse(yaml), classHighlighter, add, () => (html += "\n"));
  return html;
}

const codeBlock = (text, language = "") =>
  `<pre tabindex="0" class="${language}"><code>${language === "yaml" ? highlighted(text) : escape(text)}</code></pre>`;

const folded = (summary, html) => `<details><summary>${summary}</summary>${html}</details>`;

/** A share link's fragment, as docs/sharing.md defines it. */
function fragment(path) {
  const stored = { version: 1, files: [{ name: basename(path), text: read(path) }] };
  return `#v1=${deflateSync(JSON.stringify(stored)).toString("base64url")}`;
}

/** `attributes` are the element's. A command with two files compares them. */
function liveExample(transcript, attributes, site) {
  const [src, baseline] = transcript
    .match(EXAMPLE)
    .map((path) => `${site}manual/examples/${basename(path)}`)
    .slice(0, 2)
    .reverse();
  const comparing = baseline ? `baseline="${baseline}" views="compare"` : "";
  const live = `<alloc-sim src="${src}" ${comparing} ${attributes}></alloc-sim>`;
  return `<div class="example">${live}${folded("On the command line", codeBlock(transcript))}</div>`;
}

/** An input that text cannot hold, such as a byte that is not UTF-8, is a shell script. */
function codeExample(code, site) {
  const [yaml, script] = [`docs/codes/${code}.yaml`, `docs/codes/${code}.sh`];
  if (!existsSync(root + yaml)) return folded("An example for the command line", codeBlock(read(script).trimEnd()));
  const link = `<a class="button" href="${site}index.html${fragment(yaml)}" aria-label="Open the example of ${code}">Open the example</a>`;
  return `<div class="try">${folded("Its YAML", codeBlock(read(yaml).trimEnd(), "yaml"))}${link}</div>`;
}

/** Where a link to a file of the repository leads on the site, if anywhere. */
function onSite(href, site) {
  const [example] = href.match(EXAMPLE) ?? [];
  if (example) return `${site}index.html${fragment(example)}`;
  const file = basename(href).replace("README.md", "index.md");
  return /\.(md|png)(#|$)/.test(file) ? `${site}manual/${file.replace(".md", ".html")}` : undefined;
}

/** `site` leads from the page to the site's root. A page without it stands alone, and has no examples. */
export function toHtml(markdown, site) {
  const walkTokens = (token) => {
    if (!["link", "image"].includes(token.type) || /^(https?:|#)/.test(token.href)) return;
    const href = site && onSite(token.href, site);
    Object.assign(token, href ? { href } : { type: "text" });
  };
  const code = ({ text, lang = "" }) => {
    const [language, ...attributes] = lang.split(" ");
    const isLive = site && language === "console" && text.match(EXAMPLE);
    return isLive ? liveExample(text, attributes.join(" "), site) : codeBlock(text, language);
  };
  const html = new Marked(gfmHeadingId(), { walkTokens, renderer: { code } }).parse(markdown);
  const codeEntry = /(<h3 id="(.*?)">.*\n<p>)<em>(error|warning|info)\.<\/em>(.*\n.*\n)/g;
  const withExample = (_, start, code, severity, rest) =>
    `${start}<span class="severity ${severity}">${severity}</span>${rest}${site ? codeExample(code, site) : ""}`;
  return html.replaceAll("<table>", '<table tabindex="0">').replace(codeEntry, withExample);
}
