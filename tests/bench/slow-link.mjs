// The first visit over a slow link, from a host that compresses its files.
import { readdirSync, readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { root, serve } from "../browser/server.mjs";

const LINK = { offline: false, latency: 20, downloadThroughput: 9e6 / 8, uploadThroughput: 1e6 / 8 };

const COMPRESS = { gzip: gzipSync, br: brotliCompressSync };

export function serveCompressed(encoding) {
  const files = readdirSync(`${root}dist`).filter((name) => /^index\.html$|\.(js|css|svg|wasm)$/.test(name));
  const compressed = (name) => COMPRESS[encoding](readFileSync(`${root}dist/${name}`));
  const pages = Object.fromEntries(files.map((name) => [`/${name}`, compressed(name)]));
  return serve({ pages, headers: { "content-encoding": encoding } });
}

/** Milliseconds from the navigation to the first paint with content, and to the first answer. Nothing is cached. */
export async function firstVisit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", LINK);
  await page.addInitScript(() => {
    window.answered = new Promise((resolve) => addEventListener("report", () => resolve(performance.now())));
  });
  await page.goto(url, { waitUntil: "commit" });
  const answered = await page.evaluate(() => window.answered);
  const painted = await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime);
  await page.close();
  return { painted, answered };
}
