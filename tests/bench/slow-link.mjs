// The first visit over a slow link, from a host that compresses its files.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { root, serve } from "../browser/server.mjs";

const BYTES_PER_MS = 9e6 / 8 / 1000;
const ROUND_TRIP_MS = 20;
const CHUNK = 16_384;

/**
 * Sends each response after one round trip, with all of them sharing the link. Chromium's own throttle is not used: on a
 * small machine it falls short of its rate.
 */
function link() {
  let busyUntil = 0;
  return async (response, body) => {
    await sleep(ROUND_TRIP_MS);
    busyUntil = Math.max(busyUntil, performance.now());
    for (let at = 0; at < body.length; at += CHUNK) {
      const chunk = body.subarray(at, at + CHUNK);
      busyUntil += chunk.length / BYTES_PER_MS;
      await sleep(Math.max(0, busyUntil - performance.now()));
      response.write(chunk);
    }
    response.end();
  };
}

const COMPRESS = { gzip: gzipSync, br: brotliCompressSync };

export function serveCompressed(encoding) {
  const files = readdirSync(`${root}dist`).filter((name) => /^index\.html$|\.(js|css|svg|wasm)$/.test(name));
  const compressed = (name) => COMPRESS[encoding](readFileSync(`${root}dist/${name}`));
  const pages = Object.fromEntries(files.map((name) => [`/${name}`, compressed(name)]));
  return serve({ pages, headers: { "content-encoding": encoding }, send: link() });
}

/** Milliseconds from the navigation to the first paint with content, and to the first answer. Nothing is cached. */
export async function firstVisit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(() => {
    window.answered = new Promise((resolve) => addEventListener("report", () => resolve(performance.now())));
  });
  await page.goto(url, { waitUntil: "commit" });
  const answered = await page.evaluate(() => window.answered);
  const painted = await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime);
  await page.close();
  return { painted, answered };
}
