// The first visit over a slow link, from a host that compresses with gzip.
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { root, serve } from "../browser/server.mjs";

const LINK = { offline: false, latency: 20, downloadThroughput: 9e6 / 8, uploadThroughput: 1e6 / 8 };

export function serveGzipped() {
  const files = readdirSync(`${root}dist`).filter((name) => name.includes("."));
  const pages = Object.fromEntries(files.map((name) => [`/${name}`, gzipSync(readFileSync(`${root}dist/${name}`))]));
  return serve({ pages, headers: { "content-encoding": "gzip" } });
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
