import { expect, test } from "./fixtures.mjs";
import { documents, policy, scenario, times, TWO } from "./inputs.mjs";

test("paste, move a slider, take a cluster down, break and fix", async ({ app, page }) => {
  await app.paste(TWO);
  await expect(app.lead).toHaveText("paris serves 75% of requests and ohio 25%.");

  await app.field("Weight of ohio").fill("75");
  await expect(app.editor).toContainText("weight: 75 # ohio's share");
  await expect(app.lead).toHaveText("ohio serves 50% of requests and paris 50%.");

  await app.button("Outage in paris").click();
  await expect(app.lead).toHaveText("ohio serves every request; paris is down.");
  await expect(app.editor).toContainText("paris: {availability: 0, failure: Hanging}");

  await app.editor.getByText("# ohio's share").click();
  await page.keyboard.press("End");
  await page.keyboard.insertText("\n  [");
  await expect(app.findings).toContainText("1 error");
  await expect(app.element.getByText("this is the last good answer")).toBeVisible();
  await expect(app.lead).toHaveText("ohio serves every request; paris is down.");
  await expect(app.field("Weight of ohio")).toBeDisabled();
  await app.button("Show what still reads").click();
  await expect(app.asSimulated).toContainText("No request is served; paris is down.");

  await app.button("Undo").click();
  await expect(app.findings).toHaveText("No findings");
  await expect(app.lead).toHaveText("ohio serves every request; paris is down.");
});

test("a whole drag is one undo step", async ({ app, page }) => {
  await app.paste(TWO);
  const { x, y, width, height } = await app.field("Weight of paris").boundingBox();
  await page.mouse.move(x + width * 0.73, y + height / 2);
  await page.mouse.down();
  for (const stop of [0.6, 0.3, 0]) {
    await page.mouse.move(x + width * stop, y + height / 2);
    await page.waitForTimeout(600);
  }
  await page.mouse.up();
  await expect(app.lead).toHaveText("ohio serves every request; paris is never tried.");
  await app.button("Undo").click();
  await expect.poll(app.text).toBe(TWO);
  await expect(app.field("Weight of paris")).toHaveValue("75");
});

test("a slider keeps its scale while it is in use", async ({ app }) => {
  await app.paste(documents(policy("paris", 750), policy("ohio", 50)));
  await expect(app.field("Weight of ohio")).toHaveAttribute("max", "1000");
  await app.field("Weight of paris").fill("50");
  await expect(app.lead).toContainText("50%");
  await expect(app.field("Weight of paris")).toHaveAttribute("max", "1000");
});

test("priority, adding and removing edit the YAML, and colours stay", async ({ app }) => {
  const colour = () => app.lead.locator(".cluster", { hasText: /^us$/ }).first().locator(".mark").getAttribute("class");
  const before = await colour();
  await app.field("Priority of us").fill("0");
  await expect(app.lead).toContainText("us serves every request");
  await app.button("Remove the policy eu").click();
  await expect(app.editor).not.toContainText("eu-client");
  await app.button("+ Add a policy").click();
  await expect(app.lead).toHaveText("us serves every request; asia and cluster-3 are tried only if us fails.");
  await app.expectText(/^# Paste your own[^]*name: cluster-3/);
  expect(await colour()).toBe(before);
});

test("an outage shows who waits, and the trace follows one request", async ({ app }) => {
  await app.paste(documents(policy("paris", 1), policy("ohio", 1, 2)));
  await app.button("Outage in paris").click();
  await app.field("How paris fails").selectOption("Refusing (6.3 s)");
  await expect(app.element.locator(".trace li")).toHaveText([
    /paris 100%.*paris.example.com:443.*refuses.*6.3 s/,
    /priority 2.*ohio allocates/,
  ]);
  await app.field("Availability of paris in percent").fill("80");
  await expect(app.element.getByText("20% of requests wait 6.3 s")).toBeVisible();
  await app.button("Outage in paris").click();
  await expect(app.lead).toContainText("paris serves every request");
});

test("an outage of a cluster without endpoints asks for no wait", async ({ app }) => {
  await app.paste(documents(policy("paris", 1).replace(/ +allocationEndpoints.*\n/, ""), policy("ohio", 1, 2)));
  await app.button("Outage in paris").click();
  await expect(app.lead).toContainText("paris is down");
  await expect(app.editor).toContainText("paris: {availability: 0}");
  await expect(app.findings).not.toContainText("warning");
});

test("each chart is also a table, and the histogram follows its controls", async ({ app }) => {
  await app.choose("zero-weight");
  await expect(app.element.locator(".set-aside")).toHaveText(/standby.*its weight is 0/);
  await app.choose("weighted-split");
  await expect(app.rows("Chance of each position")).toHaveText(["eu75%25%·", "us25%75%·", "asia··100%"]);
  for (const chart of ["Order of attempts", "Chance of each position", "Share of requests"])
    await app.button(`Table of: ${chart}`).click();
  await expect(app.rows("Order of attempts")).toHaveText(["eu17575%", "us12525%", "asia21000%standby"]);
  await app.field("Simulated requests").fill("2000");
  await app.field("What to count").selectOption("Who is tried 3rd");
  await expect(app.rows("Share of requests").last()).toHaveText("asia100%100%2,000");
  await app.button("Draw again").click();
  await app.expectText(/seed: \d+/);
  await app.field("Seed").fill("42");
  await app.expectText(/seed: 42\b/);
});

test("a mark leads to its line", async ({ app }) => {
  await app.element.locator(".segment", { hasText: "asia" }).click();
  await expect.poll(app.selection).toBe("name: asia");
});

test("past six clusters, patterns tell them apart", async ({ app }) => {
  await app.paste(documents(times(8, (index) => policy(`c${index}`, 1))));
  await expect(app.element.locator('.identity [fill="url(#hatch1)"]')).toHaveCount(2);
});

test("a first rush is larger than the capacities that are set", async ({ app }) => {
  await app.paste(documents(TWO, scenario({ clusters: { paris: { capacity: 9000 } } })));
  await app.button("Failover").click();
  await app.button("Simulate a rush").click();
  await expect(app.lead).toContainText("500 of 10,000 requests get no server");
});

test("losing any one cluster, and a surge", async ({ app }) => {
  await app.button("Failover").click();
  await expect(app.lead).toHaveText("When any one cluster is lost, its requests go on to the others.");
  await expect(app.rows("Lose any one cluster").first()).toHaveText("eu75%us 25% → 100% (+75 points)0%");
  await app.button("Simulate a rush").click();
  await expect(app.lead).toContainText("500 of 2,000 requests get no server, from request 1,501 on");
  await expect(app.element.locator(".plot-area polygon")).toHaveCount(4);
  await app.field("Capacity of asia").fill("");
  await expect(app.lead).toContainText("Every request gets a server");
});

test("named Scenarios switch, and a failed expectation is an error at its line", async ({ app }) => {
  await app.choose("guard");
  await app.button("eu down").click();
  await expect(app.lead).toContainText("us serves 90% of requests and asia 10%");
  await app.field("Availability of us in percent").fill("50");
  await expect(app.findings).toContainText("expected that asia serves at most 15% of requests, but it serves 50%");
  await expect(app.rows("Expectations").nth(2)).toContainText("✗ it serves 50%");
  await app.findings.getByRole("button").first().click();
  await expect.poll(app.selection).toBe("share");
});

test("a limit is named, and the text stays", async ({ app }) => {
  const text = documents(
    times(257, (index) => policy(`c${index}`, 1)),
    scenario({ trials: 10_000_001 }),
  );
  await app.paste(text);
  await expect(app.findings).toContainText("257 clusters; the limit is 256");
  await expect(app.findings).toContainText("limit of 10,000,000");
  expect(await app.text()).toBe(text);
  await app.paste(documents(times(256, (index) => policy(`c${index}`, 1))));
  await expect(app.lead).toContainText("251 more");
});
