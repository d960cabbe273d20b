// Verdicts on the page: their three looks, doubts and how they are settled, unusable policies, and the time.
import { readFileSync } from "node:fs";
import { expect, Simulator, test, violations } from "./fixtures.mjs";
import { documents, example, policy, scenario, TWO } from "./inputs.mjs";
import { root } from "./server.mjs";

const file = (path) => readFileSync(root + path, "utf8");
const doubts = (app) => app.element.locator(".entry > .doubts .doubt");
const UNUSABLE = documents(policy("paris", 75).replace("    secretName: client\n", ""), policy("ohio", 25));

test("each verdict has a mark of its own", async ({ app }) => {
  const marks = new Set();
  for (const [text, verdict] of [
    [TWO, "holds"],
    [UNUSABLE, "fails"],
    [documents(TWO, scenario({ clusters: { rome: {} } })), "unknown"],
  ]) {
    await app.paste(text);
    await expect(app.lead).toHaveAttribute("data-verdict", verdict);
    marks.add(await app.lead.evaluate((lead) => getComputedStyle(lead, "::before").content));
    expect(await violations(app.page)).toEqual([]);
  }
  expect(marks.size).toBe(3);
});

test("a doubt says what to paste, can be accepted, and comes back on Undo", async ({ app }) => {
  const text = documents(file("docs/codes/node-size-unknown.yaml"), scenario({ expect: [{ allReplicasFit: {} }] }));
  await app.paste(text);
  await expect(app.lead).toHaveText("Cannot tell whether web fits: node-1 has no size.");
  await expect(app.asSimulated).toContainText("The replica fits");
  await expect(doubts(app)).toContainText(["kubectl get nodes -o yaml"]);
  await expect(app.rows("Expectations").locator(".unknown")).toHaveText("? cannot tell: node-1 has no size");

  await doubts(app).getByRole("button", { name: "Accept node-size-unknown" }).dblclick();
  await expect(app.lead).toHaveAttribute("data-verdict", "holds");
  await expect(app.rows("Expectations").locator(".pass")).toBeVisible();
  expect((await app.text()).match(/node-size-unknown/g)).toHaveLength(1);
  await app.element.locator(".assumptions summary").click();
  await expect(app.element.locator(".assumptions")).toContainText("node-1 has no size");

  await app.button("Undo").click();
  await expect(app.lead).toHaveAttribute("data-verdict", "unknown");
  expect(await app.text()).toBe(text);
});

test("a misspelt kind stands beside the answer, which is unknown until it is fixed", async ({ app }) => {
  await app.paste(TWO.replace("GameServerAllocationPolicy", "GameServerAlocationPolicy"));
  await expect(app.lead).toHaveAttribute("data-verdict", "unknown");
  await expect(app.asSimulated).toContainText("ohio serves every request");
  await expect(app.element.locator(".entry .error")).toContainText("GameServerAllocationPolicy");
  await expect(app.element.getByRole("button", { name: /^Accept/ })).toHaveCount(0);
  await app.paste(TWO);
  await expect(app.lead).toHaveAttribute("data-verdict", "holds");
});

test("an unusable policy serves nothing, here and in another browser profile", async ({ app, browser }) => {
  await app.paste(UNUSABLE);
  const answer = "paris serves nothing: its policy has no secretName.";
  await expect(app.details).toContainText("ohio serves every request.");
  await expect(app.lead).toHaveText(answer);
  await expect(app.element.locator(".tier")).toContainText("paris is drawn, and fails at once");

  const elsewhere = await browser.newPage();
  await elsewhere.goto(await app.link());
  await expect(new Simulator(elsewhere).lead).toHaveText(answer);
  await elsewhere.close();
});

test("Failover passes a verdict only where a load is counted", async ({ app }) => {
  await app.paste(TWO);
  await app.button("Failover").click();
  await expect(app.lead).toHaveText("When any one cluster is lost, its requests go on to the others.");
  await expect(app.lead).not.toHaveAttribute("data-verdict");

  await app.paste(example("launch-day"));
  await app.button("Failover").click();
  await expect(app.lead).toHaveAttribute("data-verdict", "fails");
  await expect(app.lead).toContainText(/With \w+ lost, [\d,]+ of [\d,]+ requests get no server/);
  await expect(app.rows("Lose any one cluster, under the load of ranked")).toHaveCount(3);
});

test("Schedules are read by the clock, until another time is typed", async ({ app }) => {
  await app.page.clock.setFixedTime("2026-12-31T12:00:30Z");
  const text = file("tests/faults/expired-schedule.yaml");
  await app.paste(text);
  await expect(app.findings).toContainText("must not be before now");
  await expect(app.field("Starts at")).toHaveValue("2026-12-31T12:00:00Z");

  await app.enter("Starts at", "tomorrow");
  await expect(app.problem).toContainText("a date and time");
  await app.enter("Starts at", "2026-01-02T00:00:00Z");
  await expect(app.rows("Expectations").locator(".pass")).toBeVisible();
  await app.button("Use the clock").click();
  await expect(app.field("Starts at")).toHaveValue("2026-12-31T12:00:00Z");
  expect(await app.text()).toBe(text);
});
