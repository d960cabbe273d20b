import { deployment, node } from "./cluster-inputs.mjs";
import { expect, requestsOf, Simulator, test, weigh } from "./fixtures.mjs";
import { documents, example, policy, TWO } from "./inputs.mjs";
import { element } from "./rendering.mjs";

const nth = (page, index) => new Simulator(page, page.locator("alloc-sim").nth(index));

test("the first load, editor included, is at most 3,250 kB gzipped", async ({ context, page, site }) => {
  const [total, app] = [weigh(context), new Simulator(page)];
  await page.goto(site.url);
  await Promise.all([app.lead.waitFor(), app.editor.waitFor()]);
  console.log(`first load: ${await total()} bytes`);
  expect(await total()).toBeLessThanOrEqual(3_250_000);
});

test("an embed without the editor is at most 3,100 kB gzipped", async ({ context, docs, page }) => {
  const total = weigh(context);
  await page.goto(docs.publish(element(example("one-per-zone"))));
  await new Simulator(page).lead.waitFor();
  console.log(`embed: ${await total()} bytes`);
  expect(await total()).toBeLessThanOrEqual(3_100_000);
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

test("the element snippet shows the entry that was picked", async ({ app, docs, page }) => {
  await app.paste(documents(node("n1", "a"), deployment("web", 2), deployment("search", 3)));
  await app.field("Which one to show").selectOption({ index: 2 });
  await app.settled();
  const picked = await app.field("Which one to show").inputValue();
  await app.button("Embed").click();
  await page.goto(docs.publish(await app.field("the element snippet").textContent(), ""));
  await expect(app.field("Which one to show")).toHaveValue(picked);
  await expect(app.lead).toContainText("3 replicas");
});

test("a baseline is compared with, and follows its attribute after the reader's changes", async ({ docs, page }) => {
  Object.assign(docs.pages, { "/same.yaml": TWO, "/other.yaml": policy("paris", 1) });
  await page.goto(docs.publish(element(TWO, 'baseline="same.yaml" view="compare"')));
  const embed = new Simulator(page);
  await expect(embed.lead).toHaveText("No outcome changes.");
  await embed.button("Routing").click();
  await embed.button("Outage in ohio").click();
  await expect(embed.lead).toContainText("ohio is down");
  await embed.element.evaluate((element) => element.setAttribute("baseline", "other.yaml"));
  await expect(embed.lead).toContainText("clusters that can serve, 1 → 2");
});

test("the text is the same however a highlighter or Markdown has wrapped it", async ({ docs, page }) => {
  const text = "a: |\n  one\n\n  two\nb: 1\n";
  const lines = (wrap, joint = "") => text.trimEnd().split("\n").map(wrap).join(joint);
  const marked = (html) => `<alloc-sim><pre>${html}</pre></alloc-sim>`;
  const forms = [
    marked(lines((line) => `<div class="ec-line"><div class="code">${line || "\n"}</div></div>`)),
    marked(lines((line, at) => `<div><div class="gutter"><div>${at}</div></div><div>${line}</div></div>`)),
    marked(lines((line) => `<div>${line}<br></div>`)),
    marked(lines((line) => `<div>${line}</div>`, "\n")),
    marked(lines((line, at) => `<span class="line"><span class="ln">${at}</span>${line}</span>`, "\n")),
    marked(`<button>Copy</button><code>${text}</code>`),
    `<alloc-sim><table><td><pre>1\n2\n3</pre></td><td><pre>${text}</pre></td></table></alloc-sim>`,
    `<p>${element(text)}</p>`,
    `<p><alloc-sim></p>\n<div class="highlight"><pre>${text}</pre></div>\n<p></alloc-sim></p>`,
  ];
  await page.goto(docs.publish(`${forms.join("")}<p><alloc-sim></alloc-sim></p><pre>unrelated</pre><p>Prose.</p>`));
  const values = await page.locator("alloc-sim").evaluateAll((all) => all.map(({ value }) => value));
  expect(values).toEqual([...forms.map(() => text), "\n"]);
});

test("a script whose other files are gone says so, and no name but its own outlasts a build", async ({
  docs,
  page,
}) => {
  const requests = requestsOf(page);
  await page.goto(docs.publish(element(TWO, "editor")));
  await new Simulator(page).editor.waitFor();
  const names = requests.filter((url) => /\.(js|wasm)$/.test(url)).map((url) => url.split("/").at(-1));
  expect(names.filter((name) => !/-\w{8}\.\w+$/.test(name))).toEqual(["embed.js"]);
  await page.route("**/allocsim-*", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("If the site has just been updated, reload the page.");
  await expect(page.getByText("name: paris")).toBeVisible();
});
