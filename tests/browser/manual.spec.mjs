// The docs as pages of the site.
import { readdirSync, readFileSync } from "node:fs";
import { expect, Simulator, test, violations } from "./fixtures.mjs";
import { root } from "./server.mjs";

const DOCS = readdirSync(`${root}docs`).flatMap((name) => name.match(/.*(?=\.md$)/) ?? []);
const source = (name) => readFileSync(`${root}docs/${name}.md`, "utf8");
const transcripts = (name) => source(name).match(/^```console.*\n.*www\/examples/gm) ?? [];
const read = async (url) => (await fetch(url)).text();

test("the header links to a manual that lists every doc", async ({ app, page }) => {
  const [manual] = await Promise.all([
    page.waitForEvent("popup"),
    app.element.getByRole("link", { name: "Manual" }).click(),
  ]);
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("allocsim");
  await expect(manual.locator("nav .wide > ul > li")).toHaveCount([...DOCS, "README", "CHANGELOG"].length);
  await manual.getByRole("navigation").getByRole("link", { name: "Routing" }).click();
  await manual.getByRole("navigation").getByRole("link", { name: "Example: a rush of requests" }).click();
  await expect(manual.getByRole("heading", { name: "Example: a rush of requests" })).toBeInViewport();
  await manual.getByRole("link", { name: "Next" }).click();
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("Game servers");
});

test("every link leads somewhere", async ({ site }) => {
  for (const path of ["codes.html", ...["index", ...DOCS].map((name) => `manual/${name}.html`)]) {
    const links = [
      ...(await read(site.url + path)).matchAll(/<[^>]* (?:href|src)="(?!https?:)([^"]+?)(?:#v1=[^"]*)?"/g),
    ];
    for (const to of new Set(links.map(([, href]) => new URL(href, site.url + path).href))) {
      const response = await fetch(to);
      expect(response.status, `${to} in ${path}`).toBe(200);
      if (to.includes("#")) expect(await response.text(), `${to} in ${path}`).toContain(`id="${to.split("#")[1]}"`);
    }
  }
});

for (const name of DOCS.filter((name) => transcripts(name).length)) {
  test(`each example in ${name} is rendered, and fits a phone`, async ({ page, site }) => {
    await page.setViewportSize({ width: 375, height: 800 });
    await page.goto(`${site.url}manual/${name}.html`);
    await expect(page.locator(".example")).toHaveCount(transcripts(name).length);
    for (const example of await page.locator(".example").all()) {
      await example.scrollIntoViewIfNeeded();
      const embed = new Simulator(page, example.locator("alloc-sim"));
      await expect(embed.element.locator(".rendered")).toBeVisible();
      await expect(embed.lead).toContainText(/\w.*\./);
      await expect(embed.element.locator(".finding.error")).toHaveCount(0);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  });
}

test("an example answers to its controls, and its what-ifs never cover its headline", async ({ page, site }) => {
  await page.goto(`${site.url}manual/routing.html#example-an-unreachable-region`);
  const embed = new Simulator(page, page.locator("alloc-sim").first());
  await embed.button("Outage in us").click();
  await expect(embed.lead).toContainText("asia serves every request");
  await page.evaluate(() => scrollTo(0, 0));
  const [lead, bar] = [await embed.lead.boundingBox(), await embed.element.locator(".what-ifs").boundingBox()];
  expect(bar.y).toBeGreaterThan(lead.y + lead.height);
});

test("without scripts, an example has its answer, and a phone has the contents", async ({ browser, site }) => {
  const page = await browser.newPage({ javaScriptEnabled: false, viewport: { width: 375, height: 800 } });
  await page.goto(`${site.url}manual/fleets.html`);
  await expect(page.locator("alloc-sim .lead").first()).toContainText("18.7% of requests get no server");
  await page.getByText("Contents").click();
  await expect(page.getByRole("navigation").getByRole("link", { name: "Put an embed in your docs" })).toBeVisible();
});

test("codes.html has an anchor and an input for each code", async ({ site }) => {
  const entries = (await read(`${site.url}codes.html`)).split('<h3 id="').slice(1);
  const withInput = entries.filter((entry) => entry.includes("<pre")).map((entry) => entry.split('"')[0]);
  expect(withInput).toEqual(source("codes").match(/(?<=^### ).*/gm));
});

test("one click opens a code's input in the page, where it is raised", async ({ page, site }) => {
  for (const code of ["zero-weight", "repaired", "rollout-stalls"]) {
    await page.goto(`${site.url}codes.html#${code}`);
    await expect(page.getByRole("heading", { name: code })).toBeInViewport();
    await page.getByRole("link", { name: `Open the example of ${code}` }).click();
    const app = new Simulator(page);
    await expect(app.findings).toContainText(code);
    expect(await app.text()).toBe(readFileSync(`${root}docs/codes/${code}.yaml`, "utf8"));
  }
});

test("the manual and its examples share the page's theme", async ({ page, site }) => {
  await page.goto(`${site.url}manual/reviewing.html#example-guard`);
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(21, 23, 28)");
  await expect(page.locator('alloc-sim .holder[data-theme="dark"]')).toHaveCount(3);
  expect(await violations(page)).toEqual([]);
  await page.getByRole("link", { name: "Open allocsim" }).click();
  await expect(page.locator("alloc-sim[page]")).toHaveAttribute("theme", "dark");
});

test("the recipes name the site's real address", async ({ page, site }) => {
  await page.goto(`${site.url}manual/scenario.html`);
  const line = await page.getByText("# yaml-language-server").textContent();
  expect(line).toBe(`# yaml-language-server: $schema=${site.url}scenario.schema.json`);
  expect(JSON.parse(await read(line.split("=")[1])).properties.kind.const).toBe("Scenario");
});

test("the search box finds words in headings and in the text, and says when it finds none", async ({ page, site }) => {
  await page.goto(`${site.url}codes.html`);
  const search = page.getByLabel("Search the manual");
  const results = page.getByRole("list", { name: "Results" }).getByRole("link");
  for (const [word, chapter] of [
    ["standby", "Routing"],
    ["BASELINE", "Review a change"],
  ]) {
    await search.fill(word);
    await expect(results.filter({ hasText: chapter }).first().locator("mark")).toHaveText(new RegExp(word, "i"));
  }
  expect(await violations(page)).toEqual([]);
  await search.fill("zero-weight");
  await search.press("Enter");
  await expect(page).toHaveURL(`${site.url}manual/codes.html#zero-weight`);
  await search.fill("xylophone");
  await expect(page.getByRole("status")).toHaveText("No page has these words.");
  await expect(results).toHaveCount(0);
});
