// Makes the README's picture.
import { chromium } from "@playwright/test";
import { chromiumOptions, root, serveSite } from "./server.mjs";

const [site, browser] = [await serveSite(), await chromium.launch(chromiumOptions())];
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.25 });
await page.goto(site.url);
await Promise.all([page.locator(".lead").waitFor(), page.locator(".tok-propertyName").first().waitFor()]);
await page.screenshot({ path: `${root}docs/screenshot.png` });
await browser.close();
site.close();
