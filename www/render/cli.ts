// `npx allocsim render SITE_DIR`
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { now } from "../src/clock";
import { messageOf } from "../src/values";
import { OWN_PAGES } from "./assets";
import { pagesIn } from "./files";
import { renderSite } from "./site";
import type { Job, Outcome } from "./thread";

const USAGE = `Usage: allocsim render [--base PATH] [--deny-warnings] SITE_DIR

Writes the answer of each <alloc-sim> into a built site's HTML, and copies in the files that it needs.

  --base PATH      the path or the URL at which the site is served, such as /docs/
  --deny-warnings  fail on a warning too

The exit status is 1 if an embed is broken or fails an expectation, and 2 if the command cannot run.
The other commands, such as report and diff, are in the command line that cargo installs.`;

const REDRAW_MS = 100;
/** Where progress goes to a log, it gets a line for so many pages. */
const PAGES_PER_LINE = 1000;

const number = (value: number): string => value.toLocaleString("en");
const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Names and YAML are the site's own text, which must not steer a terminal or pass for a CI's command. */
const printable = (text: string): string =>
  text
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`)
    .replace(/^(\s*)::/, "$1∶∶")
    .replace(/##(vso)?\[/gi, "##$1［");

class Progress {
  #done = 0;
  #drawnAt = performance.now();

  constructor(readonly total: number) {}

  advance(): void {
    const line = `Rendering: ${number(++this.#done)} of ${count(this.total, "page")}`;
    if (!process.stderr.isTTY) {
      if (this.#done % PAGES_PER_LINE === 0) console.error(line);
    } else if (performance.now() - this.#drawnAt > REDRAW_MS) {
      this.#drawnAt = performance.now();
      process.stderr.write(`\r${line}`);
    }
  }

  finish(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}

/** Gives whether all is well. */
async function render(job: Job, deniesWarnings: boolean): Promise<boolean> {
  const { folder } = job.site;
  const pages = [...pagesIn(folder)].filter((page) => !OWN_PAGES.includes(basename(page)));
  if (pages.length === 0) throw new Error(`${folder} has no HTML page. Name the folder that your site is built into`);
  const progress = new Progress(pages.length);
  const troubled = new Map<string, Outcome["problems"]>();
  let [embeds, rendered] = [0, 0];
  await renderSite(job, pages, (page, outcome) => {
    embeds += outcome.embeds;
    rendered += outcome.rendered;
    if (outcome.problems.length > 0) troubled.set(page, outcome.problems);
    progress.advance();
  });
  progress.finish();

  const problems = pages.flatMap((page) => troubled.get(page)?.map((problem) => ({ page, ...problem })) ?? []);
  for (const { page, line, severity, message } of problems)
    console.error(printable(`${join(folder, page)}${line ? `:${line}` : ""}: ${severity}: ${message}`));
  if (embeds === 0) console.error("warning: No page has an <alloc-sim>. A code fence needs its generator's recipe.");
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const some = rendered < embeds ? `${number(rendered)} of ` : "";
  const verdict = errors > 0 ? `, with ${count(errors, "error")}` : "";
  console.log(`Rendered ${some}${count(embeds, "embed")} in ${count(pages.length, "page")}${verdict}.`);
  return deniesWarnings ? problems.length === 0 && embeds > 0 : errors === 0;
}

try {
  const { values, positionals } = parseArgs({
    options: {
      base: { type: "string" },
      "deny-warnings": { type: "boolean", default: false },
      help: { type: "boolean", short: "h" },
    },
    allowPositionals: true,
  });
  const [command, folder, ...more] = positionals;
  if (values.help) {
    console.log(USAGE);
  } else if (command !== "render" || folder === undefined || more.length > 0) {
    console.error(USAGE);
    process.exitCode = 2;
  } else {
    const job = { site: { folder, base: values.base }, now: Math.floor(now()) };
    process.exitCode = (await render(job, values["deny-warnings"])) ? 0 : 1;
  }
} catch (error) {
  console.error(printable(`error: ${messageOf(error)}`));
  process.exitCode = 2;
}
