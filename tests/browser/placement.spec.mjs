// The Placement tab: the picture of the cluster, the advice, losses, the overview and sample Nodes.
import { clusterExport, deployment, node } from "./cluster-inputs.mjs";
import { expect, test } from "./fixtures.mjs";
import { documents, example, times } from "./inputs.mjs";

const all = (app, selector) => app.element.locator(selector);
const host = (app, name) => all(app, ".host").filter({ hasText: name });
const threeZones = (cpu) => ["a", "b", "c"].map((zone) => node(`${zone}1`, zone, cpu));

async function place(app, ...texts) {
  await app.paste(documents(...texts));
  await app.button("Placement").click();
  await app.settled();
}

test("the headline leads with the limit, and its button adds the nodes once", async ({ app }) => {
  await app.choose("cpu-runs-out");
  await expect(app.lead).toHaveText("28 of 600 fit: CPU runs out.");
  await expect(app.details).toHaveText("82 more nodes like gs-0 would hold them.");
  await expect(all(app, ".stop")).toContainText("0/4 nodes are available: 4 Insufficient cpu.");
  await expect(all(app, ".pending h3")).toHaveText("572 Pending");
  await expect(host(app, "gs-0").locator(".usage")).toHaveText(
    /CPU.*14\.2.* of 16.*Memory.*28.* of 64.*Pods.*7 of 110/,
  );

  await app.slowDoubleClick(app.button("Add 82 more nodes like gs-0"));
  await expect(app.lead).toContainText("All 600 replicas fit");
  await expect(all(app, ".square")).toHaveCount(86);
  await expect(all(app, ".pending")).toHaveCount(0);
  await app.button("Undo").click();
  await expect(app.lead).toContainText("28 of 600 fit");
});

test("the advice can be asked about another node", async ({ app }) => {
  await place(app, node("large", "a", 8), node("small", "a", 2), node("tiny", "a", 1), deployment("web", 13, 2));
  await expect(app.details).toContainText("2 more nodes like large");
  await app.field("Ask about copies of another node").selectOption({ label: "tiny" });
  await expect(app.details).toContainText("More nodes like tiny would not help.");
  await app.field("Ask about copies of another node").selectOption({ label: "small" });
  await app.button("Add 8 more nodes like small").click();
  await expect(app.lead).toContainText("All 13 replicas fit");
});

test("one button adds the nodes for all workloads", async ({ app }) => {
  await place(app, node("a1", "a", 2), deployment("web", 4, 1), deployment("api", 3, 1));
  await expect(app.details).toContainText("3 more nodes like a1 would hold the replicas of all workloads.");
  await app.button("Add 3 more nodes like a1").click();
  await expect(app.lead).toHaveText("Both workloads fit, but web and api do not survive a loss.");
});

test("the overview's answers are whole on a phone", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await place(app, node("a1", "a", 2), deployment("payments-gateway-worker", 4, 1), deployment("api", 3, 1));
  const answer = app.rows("Workloads").first().getByText("CPU runs out");
  await answer.evaluate((cell) => scrollBy(0, cell.getBoundingClientRect().top - 100));
  await expect(answer).toBeInViewport({ ratio: 1 });
});

test("a Pending replica stands apart, and any replica is explained", async ({ app }) => {
  await app.choose("pending-replica");
  await expect(all(app, ".zone")).toHaveText([/zone-a/, /zone-b/]);
  await expect(all(app, ".pending .replica")).toHaveText(["3"]);
  await expect(app.rows("Nodes and rules").getByText("refused")).toHaveCount(4);
  await app.button("Replica 2").click();
  await expect(app.rows("Nodes and rules").getByText("refused")).toHaveCount(2);
});

test("a click takes a zone or a node down, the replicas move, and a reload keeps that", async ({ app }) => {
  await place(app, threeZones(2), deployment("web", 3, 1));
  await expect(app.rows("Losses")).toHaveText([/^zone a, b or c210$/, /^node a1, b1 or c1/]);
  await app.button("Take down zone a").click();
  await expect(app.lead).toHaveText("After the loss, 2 of 3 replicas keep running and 1 moves.");
  await expect(all(app, ".zone.lost .replica")).toHaveCount(0);
  await expect(all(app, ".host .replica.displaced")).toHaveCount(1);

  await app.button("Take down node b1").click();
  await expect(app.lead).toContainText("1 of 3 replicas keeps running, 1 moves and 1 waits: CPU runs out.");
  await expect(all(app, ".pending .replica.displaced")).toHaveCount(1);
  await app.reload();
  await app.button("Bring back zone a").click();
  await app.button("Bring back node b1").click();
  await expect(app.lead).toHaveText("All 3 replicas fit, with room for 3 more.");
  await expect(app.whatIfs).toHaveCount(0);
});

test("a hanging update has a button that mends it", async ({ app }) => {
  await app.choose("update-hangs");
  await expect(app.lead).toContainText("All 3 replicas fit, but an update hangs");
  await app.button("Set maxUnavailable: 1").click();
  await app.expectText(/rollingUpdate: \{maxUnavailable: 1}/);
  await expect(app.element.getByText("An update completes")).toBeVisible();
});

test("each shard has a colour, and waits for its lost zone", async ({ app }) => {
  await app.choose("redis-loses-a-zone");
  await expect(app.details).toContainText("6 of 9 replicas keep running and 3 wait");
  await expect(all(app, ".pending .dot")).toHaveCount(3);
  const colours = await all(app, ".legend button .dot").evaluateAll((dots) =>
    dots.map((dot) => getComputedStyle(dot).backgroundColor),
  );
  expect(new Set(colours).size).toBe(3);
  await app.button("Bring back zone zone-a").click();
  await expect(app.lead).toContainText("All 3 workloads fit.");
});

test("a Packed and a Distributed Fleet look different", async ({ app }) => {
  await app.choose("two-fleets");
  await expect(all(app, '.host [aria-label$=" of packed"]')).toHaveCount(1);
  await expect(all(app, '.host [aria-label$=" of distributed"]')).toHaveCount(5);
  await app.button("12 replicas of packed").click();
  await expect(app.lead).toContainText("All 12 replicas fit");
});

test("many workloads open on an overview with trouble first", async ({ app }) => {
  const idle = times(40, (index) => deployment(`idle-${index}`, 1, "10m"));
  await place(app, threeZones(4), idle, deployment("hungry", 5, 3));
  await expect(app.lead).toHaveText("Of 41 workloads, hungry has Pending replicas.");
  await expect(app.rows("Workloads").first()).toHaveText(/hungry.*3 of 5.*CPU runs out/);
  await app.element.getByRole("searchbox").fill("idle-39");
  await expect(app.rows("Workloads")).toHaveCount(1);
  await app.rows("Workloads").getByRole("button").click();
  await expect(app.lead).toContainText("The replica fits");
});

test("a large export is drawn as squares, and its losses wait to be asked for", async ({ app }) => {
  await app.open({ "export.yaml": clusterExport({ nodes: 600, pods: 1800, deployments: 3 }).join("") });
  await expect(app.lead).toHaveText("All 3 workloads fit.");
  await expect(all(app, ".square")).toHaveCount(600);
  await app.rows("Workloads").first().getByRole("button").click();
  await app.button("Work them out").click();
  await expect(app.rows("Losses").first()).toContainText("zone west-a");
  await app.button("Take down zone west-a").click();
  await expect(app.lead).toContainText("400 of 600 replicas keep running");
});

test("a node of unknown size makes the verdict unknown", async ({ app }) => {
  await place(app, "apiVersion: v1\nkind: Node\nmetadata: {name: a}\n", deployment("web", 600, 2));
  await expect(app.lead).toHaveText("Cannot tell whether web fits and survives a loss: a has no size.");
  await expect(host(app, "size unknown")).toHaveCount(1);
});

test("sample Nodes have the chosen number, zones and size", async ({ app }) => {
  await place(app, deployment("web", 20, 1));
  for (const [field, value] of Object.entries({ Nodes: 5, Zones: 2, "CPUs each": 3, "GiB each": 8 })) {
    await app.enter(field, String(value));
  }
  await app.button("Add sample Nodes").click();
  await expect(app.lead).toContainText("15 of 20 fit: CPU runs out.");
  await expect(all(app, ".zone")).toHaveText([/3 nodes.* of 8/, /2 nodes/]);
});

test("the default sample Nodes are in three zones", async ({ app }) => {
  await place(app, example("one-per-zone").split("---\n")[0]);
  await app.button("Add sample Nodes").click();
  await expect(all(app, ".zone")).toHaveCount(3);
  await expect(app.lead).toContainText("All 3 replicas fit");
});
