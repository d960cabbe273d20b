// Each view passes axe in both themes, fits a phone, and works by keyboard alone.
import { expect, Simulator, test, violations } from "./fixtures.mjs";
import { example } from "./inputs.mjs";

/** An example, its tab, a control in it, the key to press there, and what then shows. */
const VIEWS = [
  ["outage", "Routing", "Outage in eu", "Space", "eu serves 75%"],
  ["surge", "Failover", "Capacity of on-premises", "ArrowUp", "runs out at request 501"],
  ["overflow", "Overflow", "Replicas of default/arena", "ArrowRight", "At 4 replicas"],
  ["burst", "Allocation", "Request to show", "Home", "Request 1 gets"],
  ["burst", "Servers", "Duplicate rooms-a", "Enter", "5 GameServers"],
  ["widening-merge", "Affinity", "Required", "Enter", "never two replicas on one node"],
  ["one-per-zone", "Affinity", "Tolerate dedicated=db:NoSchedule", "Space", "tolerates the taint dedicated=db"],
  ["packed-distributed", "Allocation", "+ Add a selector", "Enter", "selector #2"],
  ["scale-down", "Fleet", "+ Add an autoscaler", "Enter", "The autoscaler asks for"],
  ["pending-replica", "Placement", "Replicas", "ArrowDown", "Both replicas fit"],
  ["cpu-runs-out", "Placement", "Add 82 more nodes like gs-0", "Enter", "All 600 replicas fit"],
  ["redis-loses-a-zone", "Placement", "Bring back zone zone-a", "Space", "All 3 workloads fit"],
  ["two-fleets", "Placement", "12 replicas of packed", "Enter", "All 12 replicas fit"],
  ["change", "Change", "Set maxUnavailable: 1", "Enter", "The update completes"],
  ["database-blocks", "Drain", "Upgrade, with surge", "Enter", "The upgrade"],
  ["ramp", "Timeline", "Buffer", "End", "requests get a server"],
  ["launch-day", "Timeline", "Lose a region", "Space", "requests get a server"],
  ["ramp", "Plan", "Write it into the YAML", "Enter", "The YAML has this plan"],
  ["launch-day", "Forecast", "Players in a match of eu", "ArrowUp", "The timeline plays 3"],
  ["scheduled-event", "Fleet", "Table of: GameServerSets", "Enter", "0 → 25"],
  ["hpa-targets", "Federation", "asia", "Space", '"asia"]'],
  ["zero-weight", "Compare", "Make this the baseline", "Enter", "No outcome changes"],
];

async function tabTo(app, name) {
  const focused = () =>
    app.element.evaluate(({ shadowRoot: { activeElement } }) => activeElement?.ariaLabel ?? activeElement?.textContent);
  for (let presses = 0; presses < 100 && (await focused()) !== name; presses++) await app.page.keyboard.press("Tab");
  expect(await focused()).toBe(name);
}

for (const [name, view, control, key, result] of VIEWS) {
  test(`${view} of ${name}: axe, a phone and the keyboard`, async ({ app, page }) => {
    await app.choose(name);
    await app.button("Pin as baseline").click();
    if (view === "Compare") await app.button("Remove the policy standby").click();
    await app.editor.focus();
    await tabTo(app, view);
    await page.keyboard.press("Enter");
    await app.settled();
    for (const [colorScheme, width] of [
      ["light", 1400],
      ["dark", 1400],
      ["light", 375],
    ]) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await page.setViewportSize({ width, height: 1400 });
      expect(await violations(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
    await tabTo(app, control);
    await page.keyboard.press(key);
    await expect(app.element.locator(".view")).toContainText(result);
    await app.settled();
    expect(await violations(page)).toEqual([]);
  });
}

test("the panels, a stale answer, an embed and the reference pass axe too", async ({ app, docs, page, site }) => {
  await app.paste(example("weighted-split") + "  [");
  await app.button("Switch between light and dark").click();
  await expect(app.element).toHaveAttribute("theme", "dark");
  for (const panel of ["Drafts", "Share", "Embed", "Export"]) {
    await app.button(panel).click();
    await app.settled();
    expect(await violations(page)).toEqual([]);
  }
  await page.goto(docs.publish(`<alloc-sim editor><pre>${example("zero-weight")}</pre></alloc-sim>`));
  await new Simulator(page).element.getByRole("link", { name: "Open in full page" }).waitFor();
  expect(await violations(page)).toEqual([]);
  for (const path of ["codes.html", "manual/index.html", "manual/embedding.html"]) {
    await page.goto(site.url + path);
    expect(await violations(page)).toEqual([]);
  }
});
