import { gzipSync } from "node:zlib";
import { expect, Simulator, test } from "./fixtures.mjs";
import { example, policy, TWO } from "./inputs.mjs";

const element = (text, attributes = "") => `<alloc-sim ${attributes}><pre>${text}</pre></alloc-sim>`;
const nth = (page, index) => new Simulator(page, page.locator("alloc-sim").nth(index));

/** Adds up the gzipped sizes of the files that are asked for. The browser does not keep every body, so each is fetched again. */
function weigh(context) {
  const urls = new Set();
  context.on("request", (request) => request.url().startsWith("http") && urls.add(request.url()));
  const size = async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length;
  return async () => (await Promise.all([...urls].map(size))).reduce((sum, size) => sum + size);
}

test("the first load, editor included, is at most 2,330 kB gzipped", async ({ context, page, site }) => {
  const [total, app] = [weigh(context), new Simulator(page)];
  await page.goto(site.url);
  await Promise.all([app.lead.waitFor(), app.editor.waitFor()]);
  console.log(`first load: ${await total()} bytes`);
  expect(await total()).toBeLessThanOrEqual(2_330_000);
});

test("an embed without the editor is at most 2,190 kB gzipped", async ({ context, docs, page }) => {
  const total = weigh(context);
  await page.goto(docs.publish(element(example("one-per-zone"))));
  await new Simulator(page).lead.waitFor();
  console.log(`embed: ${await total()} bytes`);
  expect(await total()).toBeLessThanOrEqual(2_190_000);
});

test("elements share one download and one worker, keep their own state, and leave the host alone", async ({
  docs,
  page,
}) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  docs.pages["/input.yaml"] = policy("lima", 1);
  const url = docs.publish(
    `<input aria-label="Search" autofocus>${element(TWO)}<alloc-sim src="input.yaml"></alloc-sim><alloc-sim><code>${TWO}</code></alloc-sim>`,
  );
  await page.goto(url);
  const [first, second, third] = [0, 1, 2].map((index) => nth(page, index));
  await expect(second.lead).toHaveText("lima serves every request.");
  await expect(third.lead).toContainText("paris serves 75%");
  await expect(page.getByLabel("Search")).toBeFocused();
  await first.button("Outage in paris").click();
  await expect(first.lead).toContainText("paris is down");
  await expect(third.lead).toContainText("paris serves 75%");

  expect(requests.filter((request) => /\.wasm$|editor/.test(request))).toEqual([expect.stringMatching(/\.wasm$/)]);
  expect(page.workers()).toHaveLength(1);
  expect(
    await page.evaluate(async () => [
      location.href,
      (await indexedDB.databases()).length,
      localStorage.length,
      sessionStorage.length,
      document.styleSheets.length,
      document.adoptedStyleSheets.length,
    ]),
  ).toEqual([url, 0, 0, 0, 0, 0]);

  // Moving an element keeps its state, and removing one empties it without harm to the others.
  await first.element.evaluate((moved) => moved.parentNode.insertBefore(moved, moved.nextSibling));
  await expect(first.lead).toContainText("paris is down");
  expect(
    await second.element.evaluate((removed) => (removed.remove(), removed.shadowRoot.querySelectorAll(".app").length)),
  ).toBe(0);
  await first.button("Reset").click();
  await expect(first.lead).toContainText("paris serves 75%");
});

test("the wasm waits for the viewport, and the editor until it is shown", async ({ docs, page }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(docs.publish("<p>Prose.</p>".repeat(200) + element(TWO)), { waitUntil: "networkidle" });
  expect(requests.join()).not.toContain(".wasm");
  const embed = new Simulator(page);
  await embed.element.scrollIntoViewIfNeeded();
  await embed.button("More detail").click();
  await expect(embed.element.getByText("Share of requests")).toBeVisible();
  expect(requests.join()).not.toContain("editor");
  await embed.button("YAML").click();
  await expect(embed.editor).toContainText("name: paris");
});

test("an editor that is closed while it loads leaves no listener on the host", async ({ docs, page }) => {
  const request = new Promise((resolve) => page.route(/editor.*\.js/, resolve));
  await page.goto(docs.publish(element(TWO)));
  const embed = new Simulator(page);
  await embed.button("YAML").click();
  const held = await request;
  await embed.button("YAML").click();
  await expect(embed.element.locator(".editor")).toHaveCount(0);
  await page.evaluate(() => {
    window.calls = [];
    for (const method of ["addEventListener", "removeEventListener"])
      document[method] = (type) => type === "selectionchange" && window.calls.push(method);
  });
  await held.continue();
  await expect.poll(() => page.evaluate(() => window.calls)).toEqual(["addEventListener", "removeEventListener"]);
});

test("value, the report event, and attributes that change live", async ({ docs, page }) => {
  docs.pages["/host.css"] = "alloc-sim { width: 340px; --allocsim-accent: rgb(200, 0, 100); }";
  await page.goto(
    docs.publish(
      `<link rel="stylesheet" href="host.css">${element(TWO, 'theme="dark" view="rehearse" editor readonly')}`,
    ),
  );
  const embed = new Simulator(page);
  const set = (name, value) =>
    embed.element.evaluate(
      (element, [name, value]) => (value === null ? element.removeAttribute(name) : element.setAttribute(name, value)),
      [name, value],
    );
  await expect(embed.lead).toContainText("any one cluster is lost");
  await expect(embed.button("Failover")).toHaveCSS("border-bottom-color", "rgb(200, 0, 100)");
  await expect(embed.element.locator(".app")).toHaveCSS("background-color", "rgb(21, 23, 28)");
  await set("theme", "auto");
  await expect(embed.element.locator(".app")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await set("view", "routing");
  await expect(embed.field("Weight of paris")).toBeDisabled();
  await embed.editor.pressSequentially("x");
  expect(await embed.text()).toBe(TWO);
  expect(
    await embed.element
      .locator(".view")
      .evaluate((view) => [view.scrollWidth - view.clientWidth, view.scrollHeight - view.clientHeight]),
  ).toEqual([0, 0]);
  await set("readonly", null);
  await expect(embed.field("Weight of paris")).toBeEnabled();

  const report = await embed.element.evaluate(
    (element, value) =>
      new Promise((resolve) => {
        element.addEventListener("report", ({ detail }) => resolve(detail));
        element.value = value;
      }),
    policy("lima", "9223372036854775807"),
  );
  expect(report.routing[0].clusters.lima.served).toBe(1);
  expect(report.routing[0].tiers[0].members[0].weight).toBe(9223372036854775807n);
});

test("the full page opens with the embed's state", async ({ docs, page }) => {
  await page.goto(docs.publish(element(TWO)));
  const embed = new Simulator(page);
  await embed.button("Outage in ohio").click();
  await expect(embed.lead).toContainText("ohio is down");
  await embed.settled();
  const [full] = await Promise.all([
    page.waitForEvent("popup"),
    embed.element.getByRole("link", { name: "Open in full page" }).click(),
  ]);
  await expect(new Simulator(full).lead).toContainText("ohio is down");
});

test("a failed load leaves the YAML and a message", async ({ docs, page }) => {
  await page.goto(docs.publish(element(TWO, 'src="missing.yaml"')));
  await expect(new Simulator(page).notice).toContainText("missing.yaml could not be loaded: HTTP 404");
  await page.route("**/*.wasm", (route) => route.abort());
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("allocsim could not load");
  await expect(page.getByText("name: paris")).toBeVisible();
});

test("both of the Embed button's snippets work on another site", async ({ app, docs, page }) => {
  await app.paste(`# <b> & </pre>\n${TWO}`);
  await app.button("Failover").click();
  await app.button("Embed").click();
  await app.button("The full text").click();
  await expect(app.field("What is sent")).toContainText("</pre>");
  const [script, frame] = [
    await app.field("the element snippet").textContent(),
    await app.field("the iframe snippet").textContent(),
  ];
  await page.goto(docs.publish(script + frame.replace("#", "?theme=dark#"), ""));
  await expect(app.lead).toContainText("any one cluster is lost");
  expect(await app.text()).toBe(`# <b> & </pre>\n${TWO}`);
  const framed = new Simulator(page, page.frameLocator("iframe").locator("alloc-sim"));
  await expect(framed.lead).toContainText("any one cluster is lost");
  await expect(framed.element).toHaveAttribute("theme", "dark");
});
