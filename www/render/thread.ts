// Renders the pages that it is sent. In a thread of its own, its DOM and its clock touch no other code.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { Addresses, type Site } from "./addresses";
import { renderEmbed } from "./embed";
import { writeWhole } from "./files";
import type { Problem } from "./problems";
import { scan } from "./scan";

export interface Job {
  site: Site;
  /** In seconds since 1970. */
  now: number;
}

export interface Outcome {
  embeds: number;
  rendered: number;
  problems: (Problem & { line?: number })[];
}

const { site, now } = workerData as Job;

async function renderPage(path: string): Promise<Outcome> {
  const file = join(site.folder, path);
  const bytes = readFileSync(file);
  // Either way, the bytes that are not an answer's come back as they were.
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const text = bytes.toString(encoding);
  const { embeds, ...links } = scan(text);
  const addresses = new Addresses(site, path, links);
  const outcome: Outcome = { embeds: embeds.length, rendered: 0, problems: [] };
  let [written, copied] = ["", 0];
  for (const found of embeds) {
    const earlier = text.slice(found.start, found.end);
    const { html, problems } = await renderEmbed(found, { addresses, now, earlier, isUtf8: encoding === "utf8" });
    written += text.slice(copied, found.start) + html;
    copied = found.end;
    if (html) outcome.rendered++;
    outcome.problems.push(...problems.map((problem) => ({ ...problem, line: found.line })));
  }
  written += text.slice(copied);
  if (written !== text) writeWhole(file, Buffer.from(written, encoding));
  return outcome;
}

// Whatever goes wrong ends the thread, since the wasm module may be past use. The site's run reports it, and goes on.
parentPort?.on("message", (path: string) => {
  // If the page can never be finished, the thread runs out of work, and ends too.
  parentPort?.unref();
  void renderPage(path).then((outcome) => {
    parentPort?.ref();
    parentPort?.postMessage(outcome);
  });
});
