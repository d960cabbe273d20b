import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { expect, Simulator, test } from "./fixtures.mjs";
import { documents, policy, scenario, secret } from "./inputs.mjs";
import { root } from "./server.mjs";

const MINE = policy("paris", 1);
const stored = (page) => page.evaluate(() => JSON.stringify({ ...localStorage }));

test("a link holds text, Scenario and view, but no Secret", async ({ app, browser }) => {
  await app.choose("guard", "Rehearse");
  await app.paste(documents(await app.text(), secret));
  await app.button("eu down").click();
  const link = await app.link();
  await expect(app.element.getByText("1 Secret was left out.")).toBeVisible();

  const colleague = new Simulator(await browser.newPage());
  await colleague.page.goto(link);
  await expect(colleague.button("Rehearse")).toHaveAttribute("aria-pressed", "true");
  await expect(colleague.button("eu down")).toHaveAttribute("aria-pressed", "true");
  expect(await colleague.text()).toMatch(/^# Scenarios say[^]*asia-client\n$/);
});

test("too much for a link is offered as a file", async ({ app }) => {
  const text = `${MINE}# ${randomBytes(40_000).toString("hex")}\n`;
  await app.paste(documents(text, secret));
  await app.button("Share").click();
  await expect(app.element.getByText("too much for a link")).toBeVisible();
  expect(await app.download("Download as a file")).toBe(text);
});

test("the draft survives a reload, an example and a link, without its Secrets", async ({ app, page }) => {
  const link = await app.link();
  await app.paste(documents(MINE, secret));
  await expect.poll(() => stored(page)).toContain("paris");
  expect(await stored(page)).not.toContain("hunter2");
  await page.reload();
  await expect.poll(app.text).toBe(MINE);

  await app.choose("outage");
  await page.reload();
  await expect.poll(app.text).toBe(MINE);

  await page.goto(link);
  await app.field("Weight of us").fill("75");
  await expect.poll(() => stored(page)).toContain("eu-client");
  await page.reload();
  await expect(app.lead).toContainText("50%");
  await app.field("Examples and drafts").selectOption({ index: 2 });
  await expect.poll(app.text).toBe(MINE);
});

test("a damaged, oversized or newer link gets a message and harms nothing", async ({ app, page, site }) => {
  const link = await app.link();
  await app.paste(MINE);
  await expect.poll(() => stored(page)).toContain("paris");
  const bomb = deflateSync(Buffer.alloc(20e6, " ")).toString("base64url");
  for (const [address, message] of [
    [link.slice(0, -20), "damaged"],
    [`${site.url}#v1=${bomb}`, "more than a link may"],
    [`${site.url}#v2=AA`, "newer"],
  ]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(app.notice).toContainText(message);
    await expect.poll(app.text).toBe(MINE);
  }
});

test("the first version's link and draft still open", async ({ app, page, site }) => {
  const frozen = (name) => readFileSync(`${root}tests/frozen/${name}`, "utf8").trim();
  const whole = JSON.parse(frozen("draft-v1.json"))
    .files.map((file) => file.text)
    .join("\n---\n");
  await page.evaluate(
    (draft) => Object.assign(localStorage, { "allocsim.draft.1": draft, "allocsim.latest": "allocsim.draft.1" }),
    frozen("draft-v1.json"),
  );
  await page.reload();
  await expect.poll(app.text).toBe(whole);
  await app.choose("outage");
  await page.goto(`${site.url}#${frozen("link-v1.txt")}`);
  await expect.poll(app.text).toBe(whole);
});

test("blocked storage is no failure", async ({ app, page }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get: () => {
        throw new DOMException("denied", "SecurityError");
      },
    }),
  );
  await page.reload();
  await app.paste(MINE);
  await expect(app.lead).toHaveText("paris serves every request.");
  await app.choose("outage");
  await app.field("Examples and drafts").selectOption({ index: 1 });
  await expect.poll(app.text).toBe(MINE);
});

test("exports: Markdown, JSON with whole 64-bit numbers, and SVG", async ({ app, context, page }) => {
  await app.paste(policy("paris", "9223372036854775807"));
  await app.button("Export").click();
  expect(await app.download("Download Markdown")).toContain("**paris serves every request.**");
  expect(await app.download("Download the Report as JSON")).toContain('"weight": 9223372036854775807');
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.button("Copy as Markdown").click();
  await expect(app.notice).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("### Routing in default");

  const picture = await context.newPage();
  for (const [example, chart, text] of [
    ["outage", "Iteration order", "Tried first"],
    ["outage", "Chance of each position", "100%"],
    ["outage", "Weighted picks", "sampled"],
    ["surge", "Surge", "runs out"],
    ["burst", "Servers on their nodes", "rooms-a"],
    ["widening-merge", "Where each rule comes from", "pool=db"],
    ["pending-replica", "Nodes by zone", "Pending"],
  ]) {
    await app.choose(example);
    await picture.goto(`data:image/svg+xml,${encodeURIComponent(await app.download(`SVG of: ${chart}`))}`);
    await expect(picture.locator("svg:root")).toContainText(text);
  }
});

test("names that hold markup come out as text", async ({ app, page }) => {
  const name = "<img src=x onerror=alert(1)> **b** [a](b)\u001b[31m";
  await app.paste(
    documents(
      policy("a", 1, 1, JSON.stringify(name)),
      policy("b", 1, 1, "__proto__"),
      scenario({ clusters: { "<script>": {} } }),
    ),
  );
  await expect(app.lead).toContainText("<img src=x onerror=alert(1)> **b**");
  await expect(app.findings).toContainText("<script>");
  await expect(app.element.locator("img:not(.cm-widgetBuffer), script")).toHaveCount(0);
  const svg = await app.download("SVG of: Iteration order");
  expect(
    await page.evaluate(
      (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("img, parsererror").length,
      svg,
    ),
  ).toBe(0);
  await app.button("Export").click();
  expect(await app.download("Download Markdown")).not.toMatch(/[^\\]<img|\*\*b\*\*|\p{Cc}\[31m/u);
  expect(Object.keys(JSON.parse(await app.download("Download the Report as JSON")).routing[0].clusters)).toEqual([
    name,
    "__proto__",
  ]);
});

test("allocsim.html works from disk, offline", async ({ context, page }) => {
  const [app, requests] = [new Simulator(page), []];
  await context.setOffline(true);
  page.on("request", (request) => requests.push(request.url()));
  const address = pathToFileURL(`${root}dist/allocsim.html`).href;
  await page.goto(address);
  await app.paste(policy("paris", 0));
  await expect(app.lead).toHaveText("No request is served; paris is never tried.");
  const [reference] = await Promise.all([page.waitForEvent("popup"), app.findings.getByRole("link").click()]);
  await expect(reference.locator(":target")).toHaveText("zero-weight");
  expect(requests.filter((url) => !/^(blob|data):/.test(url))).toEqual([address]);
});
