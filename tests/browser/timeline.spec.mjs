// The Timeline and Fleet views.
import { expect, test } from "./fixtures.mjs";
import { documents, example, FLEET, scaledFleet, scenario } from "./inputs.mjs";

const cursor = (app) => app.element.getByRole("group", { name: "At the cursor" });
const chart = (app) => app.element.getByRole("img", { name: /^Servers over time/ });
const steady = (perMinute, rest) =>
  scenario({ timeline: { arrivals: [{ at: "0s", perMinute }], random: false, ...rest } });

test("a Fleet alone gets a timeline in one click, and Undo takes it back", async ({ app }) => {
  await app.paste(FLEET);
  await expect(app.lead).toHaveText("duel has 40 replicas, and no autoscaler.");
  await app.slowDoubleClick(app.button("Play a timeline"));
  await expect(app.lead).toContainText("nothing scales the Fleet");
  await expect(chart(app)).toBeVisible();
  await app.button("Undo").click();
  await expect.poll(app.text).toBe(FLEET);
  await app.button("Redo").click();
  await app.button("Add an autoscaler").click();
  await expect(app.lead).toContainText("requests get a server");
  await expect(app.field("Buffer, as a number")).toHaveValue("40");
});

test("the second of two Fleets gets its own timeline and controls", async ({ app }) => {
  await app.paste(documents(FLEET, FLEET.replaceAll("duel", "race").replace("40", "400")));
  await app.field("Which one to show").selectOption("Fleet default/race");
  await app.button("Play a timeline").click();
  await app.button("Random arrivals").click();
  await expect(app.field("Replicas, as a number")).toHaveValue("400");
  await app.enter("Replicas, as a number", "600");
  await app.expectText(/replicas: 40\n[^]*replicas: 600\n/);
  await expect(app.details).toContainText("peaks at 600 servers");
  await expect(app.button("✗ Bad news: Timeline of default/duel")).toBeVisible();
});

test("the chart has axes, both builds and a table, and saves as SVG", async ({ app }) => {
  await app.choose("rollout");
  await expect(chart(app).locator("polygon.layer-allocated, polygon.layer-new-allocated, polyline.demand")).toHaveCount(
    3,
  );
  await expect(app.element.locator(".stage-chart .x-axis text")).toHaveText([
    "0s",
    "5m",
    "10m",
    "15m",
    "20m",
    "25m",
    "30m",
  ]);
  expect(await app.download("SVG of: Servers over time")).toMatch(/Allocated, new[^]*>250<[^]*<polygon[^]*>30m</);
  await app.button("Table of: Servers over time").click();
  await expect(app.rows("Servers over time").nth(5).locator("td")).toHaveText(["15m", "186", "4", "56", "126", "96"]);
});

test("the cursor shows each controller's last decision, which leads to its line", async ({ app, page }) => {
  await app.choose("rollout");
  await app.field("Second to show").fill("765");
  await expect(cursor(app)).toContainText("At 12m45s");
  await expect(cursor(app).locator(".decisions dt")).toHaveText([
    "Autoscaler",
    "Fleet controller",
    "GameServerSet",
    "Overflow",
  ]);
  await expect(cursor(app)).toContainText("133 allocated + 60 buffer = 193.");
  await cursor(app).getByRole("button", { name: "Autoscaler" }).click();
  await expect.poll(app.selection).toBe("bufferSize: 60");

  const { x, y, width } = await chart(app).boundingBox();
  await page.mouse.move(x + width / 2, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + 50);
  await page.mouse.up();
  await expect(cursor(app)).toContainText(/At 7m[23]\ds/);
});

test("it plays from the start, and pauses", async ({ app }) => {
  await app.choose("ramp");
  const second = async () => Number(await app.field("Second to show").inputValue());
  await app.button("Play").click();
  await expect.poll(second).toBeLessThan(300);
  await expect.poll(second).toBeGreaterThan(20);
  await app.button("Pause").click();
  await expect(app.button("Play")).toBeVisible();
  expect(await app.text()).toBe(example("ramp"));
});

test("the chart follows a drag, which is one step and leaves the minimum as it found it", async ({ app, page }) => {
  const text = documents(scaledFleet({ bufferSize: 10, minReplicas: 20 }), steady(40));
  await app.paste(text);
  const outline = () => chart(app).locator("polygon").first().getAttribute("points");
  const before = await outline();
  const { x, y, width, height } = await app.field("Buffer").boundingBox();
  await page.mouse.move(x + width * 0.2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 5 });
  await app.expectText(/bufferSize: 100,minReplicas: 100/);
  await expect.poll(outline).not.toBe(before);
  await expect(app.lead).toContainText("requests get a server");
  await page.mouse.move(x, y + height / 2, { steps: 5 });
  await page.mouse.up();
  await app.expectText(/bufferSize: 1,minReplicas: 20/);
  await app.button("Undo").click();
  await expect.poll(app.text).toBe(text);
});

test("the load is edited by presets and by its points", async ({ app }) => {
  await app.choose("ramp");
  await app.button("Random arrivals").click();
  await expect(app.button("Ramp")).toHaveAttribute("aria-pressed", "true");
  await app.enter("Duration", "1h");
  await expect(app.field("Time of the 5th point")).toHaveValue("24m");
  await app.enter("Duration", "30m");
  await app.button("Steady").click();
  await expect(app.details).toContainText("of 3,000 requests");
  await app.enter("Peak a minute, as a number", "10");
  await expect(app.lead).toContainText("All 300 evenly spaced requests");
  await app.button("+ Add a point").click();
  await app.enter("Time of the 2nd point", "20m");
  await app.enter("Requests a minute at the 2nd point", "0");
  await expect(app.lead).toContainText("All 200 evenly spaced requests");
  await app.button("Remove the 2nd point").click();
  await expect(app.lead).toContainText("All 300 evenly spaced requests");
  await app.button("Daily wave").click();
  await expect(app.field("Duration")).toHaveValue("24h");
  await app.enter("Peak a minute, as a number", "0.5");
  await app.expectText(/perMinute: 0.5\b/);
});

test("trying other values and going back leaves the load, its comments and the minimum as they were", async ({
  app,
}) => {
  const arrivals = "arrivals:\n    - {at: 0s, perMinute: 5} # doors open\n    - {at: 9m, perMinute: 33}\n";
  await app.paste(
    documents(
      scaledFleet({ bufferSize: 10, minReplicas: 10 }),
      scenario(0).replace("0", `\n  timeline:\n    ${arrivals}`),
    ),
  );
  await app.enter("Requests a minute at the 2nd point", "34");
  await app.expectText(/perMinute: 5\} # doors open\n.*perMinute: 34/);
  for (const peak of ["1", "34"]) await app.enter("Peak a minute, as a number", peak);
  await expect(app.field("Requests a minute at the 1st point")).toHaveValue("5");
  for (const size of ["700", "10"]) await app.enter("Buffer, as a number", size);
  await expect(app.field("minReplicas")).toHaveValue("10");
  await app.enter("minReplicas", "50");
  for (const size of ["70", "5"]) await app.enter("Buffer, as a number", size);
  await expect(app.field("minReplicas")).toHaveValue("50");
  await app.button("Steady").click();
  await app.expectText(/perMinute: 34\} # doors open/);
});

test("a Schedule's start and end are on the chart", async ({ app }) => {
  await app.choose("scheduled-event");
  await expect(chart(app).locator("text")).toHaveText(["tournament begins", "tournament ends"]);
});

test("the reasons of several wrong settings cover no field", async ({ app }) => {
  await app.choose("rollout");
  const names = ["Buffer, as a number", "minReplicas", "maxReplicas"];
  for (const name of names) await app.enter(name, "abc");
  await expect(app.problem).toHaveCount(3);
  for (const [at, name] of [...names.slice(1), "Start-up, as a time"].entries()) {
    const reason = await app.problem.nth(at).boundingBox();
    expect(reason.y + reason.height).toBeLessThanOrEqual((await app.field(name).boundingBox()).y);
  }
});

test("another view opens at its top", async ({ app }) => {
  await app.choose("launch-day");
  const view = app.element.locator(".view");
  await view.evaluate((view) => view.scrollTo(0, 200));
  await app.button("Routing").click();
  await app.settled();
  expect(await view.evaluate((view) => view.scrollTop)).toBe(0);
});

test("a wrong time or step says why, and writes nothing", async ({ app }) => {
  await app.choose("rollout");
  for (const [name, typed, problem] of [
    ["Match, as a time", "10", "with its unit"],
    ["Duration", "8d", "The most is 168h"],
    ["Ship at, as a time", "31m", "The most is 30m"],
    ["maxSurge", "0", "1% to 99%"],
    ["Buffer, as a number", "501", "The most is 500. A buffer is from 1 to the maximum."],
  ]) {
    await app.enter(name, typed);
    await expect(app.problem).toContainText(problem);
    await app.field(name).press("Escape");
  }
  expect(await app.text()).toBe(example("rollout"));
});

test("start-up, shipping, the strategy and a broken image each change the answer", async ({ app }) => {
  await app.paste(documents(scaledFleet({ bufferSize: 60 }), steady(12)));
  await app.button("Ship a new build").click();
  await expect(app.details).toContainText("The rollout lets running matches finish");
  await app.enter("Ship at, as a time", "25m");
  await expect(app.details).toContainText("After 5m, the rollout is not done");
  await app.enter("maxSurge", "3");
  await app.expectText(/maxSurge: 3\b/);
  await app.field("Strategy").selectOption("Recreate");
  await app.enter("Start-up, as a time", "1m");
  await expect(app.details).toContainText("11 of 360 requests");
  await app.button("Its image is broken").click();
  await expect(app.lead).toContainText("the new build never gets Ready");
  await app.reload();
  await expect(app.button("Its image is broken")).toHaveAttribute("aria-pressed", "true");
});

test("arrivals are random unless that is switched off, and show their spread", async ({ app }) => {
  await app.choose("ramp");
  await app.button("Random arrivals").click();
  await app.expectText(/random: false/);
  await expect(app.details).toContainText("277 of 2,400 requests");
  await app.button("Random arrivals").click();
  await expect(app.details).toContainText(/Over 10 runs, \d+ to \d+ get none/);
  await expect(app.element.locator(".stage-chart")).toContainText("worst of 10 runs");
  await expect(chart(app).locator(".demand-range")).toHaveCount(1);
  const before = await app.details.textContent();
  await app.button("Draw again").click();
  await expect(app.details).not.toHaveText(before);
});

test("each cluster has a chart, and any region can be lost", async ({ app }) => {
  await app.choose("launch-day");
  await expect(app.element.locator(".small-chart .cluster")).toHaveText(["eu", "us", "asia"]);
  await app.field("Time to show").fill("95m");
  await expect(cursor(app)).toContainText("It is down.");
  await app.field("Cluster to look at").selectOption("us");
  await expect(cursor(app).locator(".decisions dt").first()).toHaveText("Autoscaler");
  await expect(cursor(app)).toContainText("nodes in pools");
  await expect(app.rows("Node pools")).toHaveCount(3);
  await app.field("Region to lose").selectOption("eu");
  await app.enter("Lose it at, as a time", "5m");
  await app.enter("Down for", "");
  await app.enter("Returning, in %", "50");
  await app.expectText(/- \{cluster: eu, at: 5m, returning: 50%\}\n/);
  await expect(app.details).toContainText("Losing eu ends");
  await app.enter("Capacity of us", "500");
  await expect(app.lead).toContainText("us is full");
  await app.enter("Own buffer of asia", "");
  await expect.poll(app.text).not.toContain("autoscalers");
  await app.button("Reset timeline").click();
  await expect(app.lead).toContainText("The forecast has 3 columns");
});

test("the cursor can be typed, and stays where it is across tabs", async ({ app }) => {
  await app.choose("rollout");
  await app.field("Time to show").fill("12m45s");
  await expect(cursor(app)).toContainText("At 12m45s");
  await app.field("Time to show").fill("2h");
  await app.field("Time to show").press("Enter");
  await expect(app.problem).toContainText("The most is 30m");
  await app.button("Fleet").click();
  await app.button("Timeline").click();
  await expect(app.field("Time to show")).toHaveValue("12m45s");
});

test("matches vary, requests retry, and a control past a limit is refused in place", async ({ app }) => {
  await app.paste(documents(scaledFleet({ bufferSize: 10 }), steady(20)));
  await expect(app.lead).toContainText("get no server");
  await app.enter("Retry for", "10m");
  await expect(app.rows("Each load").first()).toContainText("100%");
  await app.button("Lengths vary").click();
  await app.enter("Longest match", "25m");
  await app.expectText(/min"?: "?5m"?, "?mean"?: "?10m"?, "?max"?: "?25m/);
  await app.enter("Mean match", "26m");
  await expect(app.problem).toContainText("The most is 25m");

  const text = documents(scaledFleet({ bufferSize: 10 }), steady(50_000, { duration: "1m" }));
  await app.paste(text);
  await app.enter("Duration", "7d");
  await expect(app.notice).toContainText("100,000,000 requests");
  await expect(app.field("Duration")).toHaveValue("1m");
  expect(await app.text()).toBe(text);
});

test("with Nodes, it says whether the peak fits", async ({ app }) => {
  const node =
    "apiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus: {allocatable: {cpu: 8, memory: 8Gi, pods: 110}}\n";
  await app.paste(documents(scaledFleet({ bufferSize: 60 }), steady(12), node));
  await expect(app.lead).toContainText("the nodes are full");
  await app.enter("Match, as a time", "2m");
  await expect(app.element.locator(".view")).toContainText("The peak of 84 servers fits on the pasted Nodes.");
});

test("now is shown and can be set, and decides which Schedule answers", async ({ app }) => {
  await app.page.clock.setFixedTime("2026-01-01T00:00:00Z");
  await app.paste(example("scheduled-event").replace(/---\napiVersion: allocsim[^]*/, ""));
  await expect(app.field("Now")).toHaveValue("2026-01-01T00:00:00Z");
  await app.enter("Now", "2026-03-06T19:00:00+01:00");
  await expect(app.lead).toContainText("0 allocated + 150 buffer = 150, by the entry tournament");
  await expect(app.rows("Policies").last()).toContainText("not reached");
  await app.button("Use the clock").click();
  await expect(app.field("Now")).toHaveValue("2026-01-01T00:00:00Z");
});

test("a scale-down lists the servers that go, and why", async ({ app }) => {
  await app.paste(example("overflow").replace("state: Allocated", "state: Ready"));
  await app.button("Fleet").click();
  await expect(app.rows("Servers that go").first()).toContainText("only servers in use stay");
});

test("a surge's losses count capacity, and a burst shows unasked", async ({ app }) => {
  await app.choose("surge");
  await expect(app.element.locator(".sum")).toContainText("1,050 get no server. With 1,000 each, any one can be lost.");
  await app.paste(example("burst").replace("batchSize: 6", ""));
  await expect(app.element.locator(".view")).toContainText(
    "If 10 requests arrive together, each server takes only one",
  );
  await app.button("Show this burst").click();
  await expect(app.field("Batch size")).toHaveValue("10");
});
