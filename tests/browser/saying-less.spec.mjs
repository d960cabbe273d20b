// A view opens with one sentence, one picture and its controls.
import { EXAMPLES, expect, test, violations } from "./fixtures.mjs";
import { documents, example, policy, times } from "./inputs.mjs";

test.use({ prefersDetail: false });

test("each example opens on a short headline and one picture", async ({ app }) => {
  for (const { id } of EXAMPLES) {
    await app.choose(id);
    const headline = await app.lead.textContent();
    expect(headline.split(/\s+/).length, headline).toBeLessThanOrEqual(20);
    // A timeline with several clusters also has its chart for each.
    expect(await app.button("SVG").count(), id).toBeLessThanOrEqual(id === "launch-day" ? 2 : 1);
  }
});

test("More detail stays open over views and visits, until it is closed", async ({ app }) => {
  const histogram = app.element.getByText("Share of requests");
  await expect(histogram).toHaveCount(0);
  await app.button("More detail").click();
  await expect(histogram).toBeVisible();
  await app.choose("overflow");
  await expect(app.rows("Members")).toHaveCount(7);
  await app.reload();
  await app.button("Less detail").click();
  await app.reload();
  await expect(app.button("More detail")).toBeVisible();
});

test("a view's controls are there without it, and picking a replica opens its reasons", async ({ app, page }) => {
  await app.choose("pending-replica", "Placement");
  await expect(app.details).toHaveText("More nodes like these would not help.");
  await expect(app.element.getByText("Change the rules")).toBeVisible();
  await expect(app.rows("Nodes and rules")).toHaveCount(0);
  expect(await violations(page)).toEqual([]);
  await app.element.getByRole("button", { name: /^Replica 1\b/i }).click();
  await expect(app.rows("Nodes and rules")).toHaveCount(4);
});

test("expectations are one line while they hold, and open when one fails", async ({ app }) => {
  await app.paste(example("guard"));
  await expect(app.element.locator("summary", { hasText: "Expectations" })).toContainText(/✓ (\d+) of \1/);
  await expect(app.rows("Expectations")).toHaveCount(0);
  await app.paste(example("guard").replace("weight: 75", "weight: 5"));
  await expect(app.rows("Expectations").filter({ hasText: "✗" }).first()).toBeVisible();
});

test("findings of one kind share a line, which opens to show them", async ({ app }) => {
  await app.paste(
    documents(
      policy("eu", 1),
      times(6, (index) => policy(`c${index}`, 0)),
    ),
  );
  const shown = app.findings.locator(".finding:visible", { hasText: "zero-weight" });
  await expect(shown).toHaveCount(1);
  await app.findings.getByText("And 5 more like this").click();
  await expect(shown).toHaveCount(6);
});

test("the sizes of several clusters are one what-if, with one reset", async ({ app }) => {
  await app.choose("surge");
  await expect(app.whatIfs).toHaveText(["clusters: 3 sizes", "surge: 2000"]);
  await app.button("Reset the clusters' sizes").click();
  await expect(app.whatIfs).toHaveText(["surge: 2000"]);
});

test("a change names the objects that differ, and only counts many new ones", async ({ app }) => {
  const budget = (index) =>
    `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b${index}}, spec: {maxUnavailable: 1}}\n`;
  await app.paste(documents(example("change"), times(6, budget)));
  await expect(app.element.locator(".applied")).toHaveText(["Deployment checkout is changed"]);
  await expect(app.element.getByText("Not listed: 6 objects.")).toBeVisible();
});
