// How an embed sits in its host page: its height, its theme, and how much of the answer it shows.
import { expect, Simulator, test, violations } from "./fixtures.mjs";
import { example, TWO } from "./inputs.mjs";
import { element } from "./rendering.mjs";

const [LIGHT, DARK] = ["rgb(255, 255, 255)", "rgb(21, 23, 28)"];

/** Every height that the element has had since its script ran. */
async function heightsWhileLoading(page, docs, attributes) {
  await page.addInitScript(() =>
    customElements.whenDefined("alloc-sim").then(() => {
      window.heights = [];
      const observer = new ResizeObserver(([{ contentRect }]) => window.heights.push(Math.round(contentRect.height)));
      observer.observe(document.querySelector("alloc-sim"));
    }),
  );
  await page.goto(docs.publish(element(example("burst"), attributes)));
  const embed = new Simulator(page);
  await expect(embed.lead).toBeVisible();
  await embed.settled();
  await embed.button("Reset").click();
  await embed.settled();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  return page.evaluate(() => window.heights);
}

test("it goes from the author's content to its answer in one step", async ({ docs, page }) => {
  const heights = await heightsWhileLoading(page, docs, "");
  expect([...new Set(heights)]).toEqual([heights[0], heights.at(-1)]);
});

test("with a height it holds still, and scrolls inside", async ({ docs, page }) => {
  expect(await heightsWhileLoading(page, docs, 'height="420"')).toEqual([420]);
  const embed = new Simulator(page);
  await embed.button("More detail").click();
  await expect(embed.button("YAML")).toBeInViewport();
  expect((await embed.element.boundingBox()).height).toBe(420);
  expect(await violations(page)).toEqual([]);
});

test("the theme follows the host page, and then the system", async ({ docs, page }) => {
  docs.pages["/host.css"] = ".night { background: #101010; color: #eee } .either { color-scheme: light dark }";
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(docs.publish(`<link rel="stylesheet" href="host.css">${element(TWO)}`));
  const app = new Simulator(page).element.locator(".app");
  const dress = (name) => page.evaluate((name) => (document.documentElement.className = name), name);
  await expect(app).toHaveCSS("background-color", LIGHT);
  await dress("either");
  await expect(app).toHaveCSS("background-color", DARK);
  await page.emulateMedia({ colorScheme: "light" });
  await expect(app).toHaveCSS("background-color", LIGHT);
  await dress("night");
  await expect(app).toHaveCSS("background-color", DARK);
});

test("attributes choose the tabs, or one figure", async ({ docs, page }) => {
  await page.goto(docs.publish(element(example("launch-day"), 'views="fleet, routing"')));
  const embed = new Simulator(page);
  const set = (name, value) => embed.element.evaluate((element, pair) => element.setAttribute(...pair), [name, value]);
  await expect(embed.element.locator(".views .tab")).toHaveText(["Fleet", "Routing"]);
  await expect(embed.lead).toContainText("The autoscaler asks for");
  for (const [figure, title] of [
    ["histogram", "Share of requests"],
    ["timeline", "Servers over time"],
    ["buffer", "What each size costs"],
  ]) {
    await set("figure", figure);
    await expect(embed.element.locator(".view h2:visible")).toHaveText([title], { timeout: 60_000 });
    await expect(embed.lead).toBeVisible();
    await expect(embed.element.locator(".views")).toBeHidden();
  }
  await set("figure", "pie");
  await expect(embed.notice).toContainText("There is no figure pie. Use order, histogram");
});

test("the footer names only the systems in use", async ({ docs, page }) => {
  await page.goto(docs.publish(element(TWO) + element(example("one-per-zone"))));
  await expect(page.locator(".fine-print")).toHaveText([
    "Simulates Agones 1.60.0.",
    "Simulates KubeBlocks 1.0.2 and Kubernetes 1.34.3.",
  ]);
});

test("an older browser is told why it cannot run, and keeps the YAML", async ({ docs, page }) => {
  await page.addInitScript(() => (CSS.supports = (feature) => !feature.includes(":has")));
  await page.goto(docs.publish(element(TWO)));
  await expect(page.getByRole("alert")).toContainText("too old. It needs Chrome or Edge 111, Firefox 121, Safari 16.4");
  await expect(page.getByText("name: paris")).toBeVisible();
});

test("a Scenario that the input lacks is named", async ({ docs, page }) => {
  await page.goto(docs.publish(element(example("guard"), 'scenario="eu-down"')));
  const embed = new Simulator(page);
  await expect(embed.element.getByText("No Scenario is named eu-down.")).toBeVisible();
  await embed.button("eu down").click();
  await expect(embed.element.getByText("No Scenario is named")).toBeHidden();
});

test("one figure has no what-ifs to reset, since that could take the figure away", async ({ docs, page }) => {
  await page.goto(docs.publish(element(example("rollout"), 'figure="timeline"')));
  const embed = new Simulator(page);
  await expect(embed.details).toContainText("The rollout");
  await expect(embed.element.locator(".what-ifs")).toBeHidden();
});
