// The Forecast and Plan views.
import { expect, test } from "./fixtures.mjs";
import { documents, example, FLEET } from "./inputs.mjs";
import { largeDay, launch } from "./launch-inputs.mjs";

const SMALL = launch({ regions: ["eu", "us"], players: 9000, minutes: 30, bufferSize: 6 });
const WRITE = "Write it into the YAML";
const column = (app, name) => app.element.getByRole("group", { name, exact: true });
const planned = (app) => expect(app.element.locator(".plan-body:not(.outdated)")).toBeVisible({ timeout: 60_000 });

test("a dropped forecast becomes loads, outlasts a reload, and travels in a link", async ({ app, page }) => {
  await app.paste(SMALL.manifests);
  await app.open({ "forecast.csv": `Secret title\n${SMALL.csv.replaceAll(",", ";")}` });
  await expect(app.lead).toContainText("The forecast has 4 columns");
  await expect(column(app, "ranked_eu").locator("polygon.layer-load")).toHaveCount(1);
  await app.field("Players in a match of a new load").fill("10");
  await app.slowDoubleClick(app.button("Match columns by name"));
  await expect(app.lead).toHaveText("The timeline plays 4 of the forecast's 4 columns.");
  await expect(app.field("Players in a match of casual_us")).toHaveValue("10");
  await app.field("Request of casual_us").selectOption("none");
  await app.field("Unit of casual_eu").selectOption("requests an hour");
  await expect(app.field("Players in a match of casual_eu")).toHaveCount(0);
  await app.reload();
  await expect(app.lead).toHaveText("The timeline plays 3 of the forecast's 4 columns.");

  await app.button("Timeline").click();
  await expect(app.rows("Each load")).toHaveCount(3);
  const [lead, link] = [await app.lead.textContent(), await app.link()];
  await page.goto("about:blank");
  await page.goto(link);
  await expect(app.lead).toHaveText(lead);
  await app.button("Forecast").click();
  await expect(app.lead).toHaveText("The timeline plays 3 of the forecast's 3 columns.");
});

test("a forecast keeps the example that it is dropped on, and a bad cell leads to its place", async ({ app }) => {
  await app.choose("ramp");
  await app.open({ "day.csv": "time,players\n2027-01-15 18:00,100\n2027-01-15 18:10,lots\n2027-01-15 18:20,300\n" });
  await expect(app.files).toHaveCount(2);
  await column(app, "players")
    .getByRole("button", { name: /^Row 3, column players/ })
    .click();
  await expect.poll(app.selection).toBe("lots");
  await app.button("Add a request").click();
  await app.field("Request of players").selectOption({ index: 1 });
  await expect(app.findings).toContainText("is not a number");
  await app.button("Timeline").click();
  await expect(app.lead).toHaveAttribute("data-verdict", "unknown");
});

test("the plan is written by one action, taken back by Undo, and exported", async ({ app, page, context }) => {
  const text = SMALL.whole();
  await app.paste(text);
  await expect(app.lead).toHaveAttribute("data-verdict", "fails");
  await app.button("Show the plan").click();
  await planned(app);
  await expect(app.element.locator(".plan-sheet .case strong")).toHaveText([
    "As forecast",
    /^eu lost at /,
    /^us lost at /,
    "The room to have: capacity and pool max",
  ]);
  await expect(app.element.locator(".plan-sheet .case").first()).toContainText(/served.*at home.*wait.*costs/);
  const csv = await app.download("Download CSV");
  expect(csv.trim().split("\n")).toHaveLength(1 + 3 * 4);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.button("Copy as Markdown").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/\| Cluster \| Fleet \| Buffer/);

  await app.slowDoubleClick(app.button(WRITE));
  await expect(app.button("The YAML has this plan")).toBeVisible({ timeout: 60_000 });
  await app.button("Timeline").click();
  await expect(app.lead).toHaveAttribute("data-verdict", "holds");
  const ownBuffer = Number(await app.field("Own buffer of eu").inputValue());
  expect(csv).toContain(`,eu,default,ranked,,${ownBuffer},`);
  await app.button("Undo").click();
  await expect.poll(app.text).toBe(text);
});

test("the plan can be sized for a lost region, and keeps its goal across tabs", async ({ app }) => {
  await app.paste(SMALL.whole());
  await app.button("Plan").click();
  await planned(app);
  await expect(app.lead).toContainText(/With these sizes, losing \w+ at/);
  await app.button("1%").click();
  await app.button("Size for a lost region").click();
  await expect(app.lead).toContainText("any one cluster can be lost", { timeout: 60_000 });
  await app.button("Routing").click();
  await app.button("Plan").click();
  await expect(app.button("1%")).toHaveAttribute("aria-pressed", "true");
  await expect(app.lead).toContainText("any one cluster can be lost", { timeout: 60_000 });
});

test("a long search shows its progress, can be cancelled, and holds up no edit", async ({ app }) => {
  await app.paste(largeDay().whole());
  await app.button("Plan").click();
  const progress = app.field("Planning");
  await expect.poll(() => progress.evaluate(({ value }) => value), { timeout: 30_000 }).toBeGreaterThan(0);
  await app.button("Cancel").click();
  await app.settled();
  await expect(progress).toHaveCount(0);
  await expect(app.button(WRITE)).toHaveCount(0);
  await app.button("Go on planning").click();
  await expect(progress).toBeVisible();
  await app.paste(documents(FLEET));
  await expect(app.lead).toHaveText("duel has 40 replicas, and no autoscaler.");
});

test("the plan goes by an expectation's target, and draws what each size costs", async ({ app }) => {
  const text = example("ramp").replace("  timeline:", "  expect: [{timelineUnserved: {atMost: 2%}}]\n  timeline:");
  await app.paste(text);
  await app.button("Plan").click();
  await planned(app);
  await expect(app.button("2%")).toHaveAttribute("aria-pressed", "true");
  await expect(app.element.locator("circle.meets")).toHaveCount(4);
  expect(await app.download("SVG of: What each size costs")).toMatch(/\d+ planned/);
  await app.button(WRITE).click();
  await expect(app.findings).not.toContainText("expectation-failed");
  await expect(app.button("2%")).toHaveAttribute("aria-pressed", "true");
});

test("one Fleet's good news points to another's bad news", async ({ app }) => {
  const text = launch({ regions: ["eu"], players: 9000, minutes: 30, bufferSize: 200 }).whole();
  await app.paste(text.replace("bufferSize: 70", "bufferSize: 1"));
  await expect(app.lead).toHaveAttribute("data-verdict", "holds");
  await app.button("✗ Bad news: Timeline of default/casual").click();
  await expect(app.lead).toHaveAttribute("data-verdict", "fails");
  await expect(app.element.getByRole("button", { name: /Bad news/ })).toHaveCount(0);
  // With one cluster all that are served are at home, however many still wait.
  const [served, atHome] = (await app.rows("Each load").last().locator("td").allTextContents()).slice(3);
  expect([served, served === "100%"]).toEqual([atHome, false]);
});
