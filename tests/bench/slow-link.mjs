// The first visit over a slow link, from a host that compresses its files.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { watchShifts } from "../browser/rendering.mjs";
import { serve } from "../browser/server.mjs";

const ROUND_TRIP_MS = 20;
const CHUNK = 4096;

/**
 * Sends each response after one round trip, with all of them sharing the link. Chromium's own throttle is not used: on a
 * small machine it falls short of its rate.
 */
function link(megabits) {
  const bytesPerMillisecond = (megabits * 1e6) / 8 / 1000;
  let busyUntil = 0;
  return async (response, body) => {
    await sleep(ROUND_TRIP_MS);
    busyUntil = Math.max(busyUntil, performance.now());
    for (let at = 0; at < body.length; at += CHUNK) {
      const chunk = body.subarray(at, at + CHUNK);
      busyUntil += chunk.length / bytesPerMillisecond;
      // A timer takes a millisecond at least, which would slow a fast link.
      if (busyUntil - performance.now() > 2) await sleep(busyUntil - performance.now());
      response.write(chunk);
    }
    response.end();
  };
}

const COMPRESS = { gzip: gzipSync, br: brotliCompressSync };

export function serveCompressed(folder, encoding, megabits) {
  const isNeeded = (name) => /^index\.html$|\.(js|css|svg|wasm)$/.test(name);
  const compressed = (name) => COMPRESS[encoding](readFileSync(`${folder}/${name}`));
  const files = readdirSync(folder, { recursive: true }).filter(isNeeded);
  const pages = Object.fromEntries(files.map((name) => [`/${name}`, compressed(name)]));
  return serve({ pages, headers: { "content-encoding": encoding }, send: link(megabits) });
}

/** A visit with nothing cached. `window.shown` comes to the time at which the first headline has been painted. */
export async function visit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await watchShifts(page);
  await page.addInitScript(() => {
    window.answered = new Promise((resolve) => addEventListener("report", () => resolve(performance.now())));
    window.shown = new Promise((resolve) => {
      const look = () => {
        const lead = document.querySelector("alloc-sim")?.shadowRoot?.querySelector(".lead");
        const isStyled = lead?.checkVisibility({ visibilityProperty: true }) && getComputedStyle(lead).fontWeight > 400;
        requestAnimationFrame(isStyled ? () => resolve(performance.now()) : look);
      };
      requestAnimationFrame(look);
    });
  });
  await page.goto(url, { waitUntil: "commit" });
  return page;
}

/** Milliseconds from the navigation to the first paint, to the rendered answer, and to the simulator's first. */
export async function firstVisit(browser, url) {
  const page = await visit(browser, url);
  const [shown, answered] = await page.evaluate(() => Promise.all([window.shown, window.answered]));
  const painted = await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime);
  await page.close();
  return { painted, shown, answered };
}
