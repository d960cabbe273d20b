// The Drain tab: which node blocks, why, what mends it, and which nodes could go.
import { budget, budgetedExport, clusterExport, deployment, node } from "./cluster-inputs.mjs";
import { expect, Simulator, test, violations } from "./fixtures.mjs";
import { documents, example, times } from "./inputs.mjs";
import { element } from "./rendering.mjs";

const all = (app, selector) => app.element.locator(selector);
const caption = (app) => all(app, ".caption-line");
const states = (app) => all(app, ".drains .host .state");
const controlsOf = (app, name) => app.element.getByRole("group", { name: `Budget ${name}` });
const NODES = times(3, (index) => node(`n${index}`, "a"));

async function openDrain(app, text) {
  await app.open({ "cluster.yaml": text });
  await app.button("Drain").click();
  await app.settled();
}

test("a blocked drain names the pod, the budget, the cause and kubectl's words", async ({ app, page }) => {
  await app.choose("database-blocks");
  await expect(app.lead).toContainText("The drain blocks at node-b1, node 2 of 2");
  await expect(states(app)).toHaveText(["pods wait", "blocked", ""]);
  await expect(all(app, ".pod.held")).toHaveText("db-1 held");
  await expect(all(app, ".stop")).toContainText(/wants 2 Ready.*reaches its volume.*Cannot evict pod as it would/);
  await expect(app.element.getByText("GKE waits an hour")).toBeVisible();
  expect(await violations(page)).toEqual([]);
});

test("the steps move the pods and the allowance, by hand or played", async ({ app }) => {
  await app.choose("database-blocks");
  await app.field("Step, as a number").fill("1");
  await expect(all(app, ".allowance .state")).toHaveText("allows 1");
  await expect(all(app, ".drains .pending")).toBeHidden();
  await app.button("Next step").click();
  await expect(caption(app)).toContainText("node-a1 is cordoned");

  const { width, height } = await app.button("Play").boundingBox();
  expect(width).toBe(height);
  await app.button("Play").click();
  await expect(caption(app)).toContainText("The drain gets no further.", { timeout: 15_000 });
  await expect(all(app, ".allowance .state")).toHaveText("allows 0");
  await expect(app.button("Play")).toBeVisible();
  await app.button("Table of: The nodes, step by step").click();
  await expect(app.rows("The nodes, step by step").nth(1)).toContainText("db-1");
});

test("a fix is applied once by a double click, and Undo takes it back", async ({ app }) => {
  await app.choose("database-blocks");
  await app.slowDoubleClick(app.button("Add a node in each of 2 zones"));
  await expect(app.lead).toContainText("The drain of 2 nodes finishes");
  await expect(states(app)).toHaveCount(5);
  await app.button("Undo").click();
  await expect.poll(app.text).toBe(example("database-blocks"));
});

test("a surge node helps, and a click on a node shows its turn", async ({ app }) => {
  await app.choose("surge-node");
  await app.button("Upgrade with a surge node").click();
  await expect(app.lead).toContainText("The upgrade of 3 nodes finishes");
  await expect(app.button("Upgrade, with surge")).toHaveAttribute("aria-pressed", "true");
  await app.button("Show the turn of node-a1-new-1").click();
  await expect(caption(app)).toContainText("node-a1-new-1");
  await app.button("Show the turn of node-b1").click();
  await expect(caption(app)).toContainText("is evicted from node-b1");
  await app.enter("Labels of the nodes to upgrade", "kubernetes.io/hostname=node-a1");
  await expect(app.lead).toContainText("The upgrade of node-a1 finishes");
});

test("a Fleet holds its nodes until its servers are safe to evict", async ({ app }) => {
  await app.choose("fleet-holds-nodes");
  await expect(app.element.getByText(/game servers with .* hold the node/)).toBeVisible();
  await app.button("Roll out arena with eviction.safe: OnUpgrade").click();
  await expect(app.lead).toContainText("finishes");
  await app.expectText(/safe: OnUpgrade/);
});

test("a click drains a node, a second node joins it, and both stay after a reload", async ({ app }) => {
  await openDrain(app, documents(NODES, deployment("web", 3)));
  await expect(app.lead).toContainText("Each of the 3 nodes can be drained.");
  await app.slowDoubleClick(app.button("Drain n2"));
  await expect(app.lead).toContainText("The drain of n2 finishes");
  await app.button("Drain n0").click();
  await expect(app.lead).toContainText("The drain of 2 nodes finishes");
  await app.reload();
  await expect(app.lead).toContainText("The drain of 2 nodes finishes");
  await app.button("Do not drain n2").click();
  await expect(app.lead).toContainText("The drain of n0 finishes");
  await app.button("Each node alone").click();
  await expect(app.lead).toContainText("Each of the 3 nodes");
});

test("each budget has its own controls, and a wrong value changes nothing", async ({ app }) => {
  const guarded = (name) => [deployment(name, 2), budget(name, { maxUnavailable: 1 })];
  await openDrain(app, documents(NODES, guarded("web"), guarded("api")));
  const amount = controlsOf(app, "api").getByLabel("Pods, or a percentage");
  const before = await app.text();
  await amount.fill("120%");
  await amount.blur();
  await expect(app.problem).toContainText("a percentage up to 100%");
  expect(await app.text()).toBe(before);

  await amount.fill("2");
  await amount.blur();
  await expect(controlsOf(app, "api")).toContainText("2 of 2 pods may go at a time.");
  await controlsOf(app, "api").getByLabel("What it limits").selectOption("minAvailable");
  await expect(app.details).toContainText("the budget api allows no eviction");
  await expect(controlsOf(app, "web")).toContainText("1 of 2 pods may go at a time.");
  await controlsOf(app, "api").getByRole("button", { name: "Unready pods may go" }).click();
  await app.expectText(/AlwaysAllow/);
});

test("a workload without a budget is offered one", async ({ app }) => {
  await openDrain(app, documents(NODES, deployment("web", 3)));
  await app.slowDoubleClick(app.button("Add a budget for web"));
  await expect(controlsOf(app, "web")).toContainText("1 of 3 pods may go at a time.");
  expect((await app.text()).match(/kind: PodDisruptionBudget/g)).toHaveLength(1);
});

test("the nodes that could go are played as a drain", async ({ app }) => {
  await app.choose("scale-down-nodes");
  await expect(app.rows("Nodes that could go")).toHaveText([/can go/, /can go/, /emptyDir/, /billing/]);
  await app.button("Play that as a drain").click();
  await expect(app.lead).toContainText("The drain of 2 nodes finishes");
});

test("from one export, with no YAML typed, the blocked upgrade is found and mended", async ({ app }) => {
  const strict = budget("strict", { minAvailable: "100%" }, { app: "app-7", namespace: "team-7" });
  await openDrain(app, documents(clusterExport({ nodes: 30, pods: 270, deployments: 90 }).join(""), strict));
  await expect(app.lead).toContainText("3 of 30 nodes are blocked.");
  await expect(app.details).toContainText("On node-21, the budget strict");
  await expect(all(app, ".square.blocked")).toHaveCount(3);
  await app.button("Upgrade, with surge").click();
  await expect(app.lead).toContainText("The upgrade blocks at node-21");
  await app.button("Give the budget strict maxUnavailable: 1").click();
  await expect(app.lead).toContainText("The upgrade of 30 nodes finishes, and no pod waits.");
});

test("of many budgets, those that block have controls, which stay while they are used", async ({ app, page }) => {
  const guarded = (name, maxUnavailable) => [deployment(name, 1), budget(name, { maxUnavailable })];
  const easy = ["a", "b", "c", "d", "e", "f", "g", "h"].flatMap((name) => guarded(name, 1));
  await openDrain(app, documents(NODES, easy, guarded("web", 0), guarded("api", 0)));
  await expect(all(app, ".budget")).toHaveText([/^web/, /^api/]);
  await controlsOf(app, "web").getByLabel("Pods, or a percentage").fill("1");
  await page.keyboard.press("Enter");
  await expect(all(app, ".budget")).toHaveText([/^web 1 of 1 pod may go/, /^api No pod may ever go/]);
  await expect(controlsOf(app, "web").getByLabel("Pods, or a percentage")).toBeFocused();
});

test("a large cluster is drained on request", async ({ app }) => {
  await openDrain(app, budgetedExport(210));
  await expect(app.lead).toContainText("No node has been drained yet.");
  await app.button("Drain each node alone").click();
  await expect(app.lead).toContainText("Each of the 210 nodes can be drained.", { timeout: 30_000 });
});

test("an embed shows the picture alone", async ({ docs, page }) => {
  await page.goto(docs.publish(element(example("database-blocks"), 'figure="drain"')));
  const embed = new Simulator(page);
  await expect(states(embed)).toHaveCount(3);
  await expect(controlsOf(embed, "db")).toBeHidden();
});
