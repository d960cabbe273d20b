// Hands a site's pages to a few threads.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../src/values";
import type { Job, Outcome } from "./thread";

/** Each has its own simulator and DOM, in about 200 MB. */
const MOST_THREADS = 4;
/** A thread keeps some kilobytes of each answer, so it is replaced now and then. */
const PAGES_PER_THREAD = 200;

const NOTHING: Outcome = { embeds: 0, rendered: 0, problems: [] };

function mayHaveEmbeds(bytes: Buffer): boolean {
  const text = bytes.toString("latin1");
  if (/<alloc-sim/i.test(text)) return true;
  if (/<alloc-sim/i.test(text.replaceAll("\0", ""))) throw new Error("it is UTF-16, and must be saved as UTF-8");
  return false;
}

const ask = (thread: Worker, page: string): Promise<Outcome> =>
  new Promise((resolve, reject) => {
    for (const event of ["message", "error", "exit"]) thread.removeAllListeners(event);
    thread.once("message", resolve).once("error", reject);
    thread.once("exit", () => reject(new Error("the simulator gave no answer")));
    thread.postMessage(page);
  });

/** Calls `done` for each of `pages`, in no fixed order. */
export async function renderSite(
  job: Job,
  pages: string[],
  done: (page: string, outcome: Outcome) => void,
): Promise<void> {
  const waiting = pages.values();
  async function work(): Promise<void> {
    let thread: Worker | undefined;
    let rendered = 0;
    const retire = async (): Promise<void> => {
      await thread?.terminate();
      thread = undefined;
    };
    for (const page of waiting) {
      try {
        if (!mayHaveEmbeds(readFileSync(join(job.site.folder, page)))) {
          done(page, NOTHING);
          continue;
        }
        thread ??= new Worker(new URL("thread.js", import.meta.url), { workerData: job });
        done(page, await ask(thread, page));
        if (++rendered % PAGES_PER_THREAD === 0) await retire();
      } catch (error) {
        await retire();
        const message = `The page is left as it was: ${messageOf(error)}.`;
        done(page, { ...NOTHING, problems: [{ severity: "error", message }] });
      }
    }
    await retire();
  }
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), MOST_THREADS) }, work));
}
