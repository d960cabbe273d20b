// Playwright cannot drive a stock Firefox, so this smoke test uses Puppeteer.
import puppeteer from "puppeteer-core";
import { expect, test } from "./fixtures.mjs";
import { example } from "./inputs.mjs";
import { element, pageWith } from "./rendering.mjs";
import { firefoxPath } from "./server.mjs";

test("the page, an embed of another origin and a rendered one work in Firefox", async ({ docs, rendered, site }) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: firefoxPath() });
  try {
    const page = await browser.newPage();
    await page.setViewport({ width: 1400, height: 1000 });
    const text = (selector) => () =>
      page.evaluate(
        (selector) => document.querySelector("alloc-sim").shadowRoot?.querySelector(selector)?.textContent ?? "",
        selector,
      );
    for (const url of [
      site.url,
      docs.publish(`<alloc-sim editor><pre>${example("weighted-split")}</pre></alloc-sim>`),
      rendered({ "index.html": pageWith(element(example("weighted-split"), "editor")) }),
    ]) {
      await page.goto(url);
      await expect.poll(text(".lead")).toContain("eu serves 75%");
      // The page wakes by itself, and would replace a button between its finding and its click.
      if (url === site.url) await expect.poll(text(".cm-content")).not.toBe("");
      await page.click('alloc-sim >>> [aria-label="Outage in eu"]');
      // It is busy until the edit is saved. Leaving before that opens a question, on which `goto` would wait for ever.
      await expect.poll(text('.answer[aria-busy="false"] .lead')).toContain("eu is down");
      await expect.poll(text(".cm-content")).toContain("GameServerAllocationPolicy");
    }
  } finally {
    await browser.close();
  }
});
