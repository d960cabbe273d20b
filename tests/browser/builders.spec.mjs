// Each form that writes YAML for the user.
import { legacyCluster } from "./cluster-inputs.mjs";
import { expect, test } from "./fixtures.mjs";
import { documents, example, TWO } from "./inputs.mjs";

const rules = (app) => app.element.locator(".rules li .link");
const pick = async (app, group, choice) => {
  await app.element.getByRole("group", { name: group, exact: true }).getByRole("button", { name: choice }).click();
  await app.settled();
};
const start = async (app, kind) => {
  await app.button("New").click();
  await app.button(`Start with a ${kind}`).click();
  await app.expectText(/kind: /);
  await app.settled();
};

test("a schedulingPolicy is built, and taken apart again", async ({ app }) => {
  await app.choose("one-per-zone");
  await expect(app.field("Data-plane affinity")).toBeHidden();
  await pick(app, "Keep replicas apart by zone", "Preferred");
  await pick(app, "Spread them evenly by node", "Required");
  await app.field("Only on nodes with these labels: add one").selectOption("disk=ssd (3 nodes)");
  await app.button("Tolerate dedicated=db:NoSchedule").click();
  await expect(rules(app)).toHaveText([
    "only on nodes with disk=ssd",
    "preferably no two replicas in one zone (weight 100)",
    "replicas spread over nodes, at most 1 apart",
    "tolerates the taint dedicated=db with NoSchedule",
  ]);
  await app.enter("Tolerate another taint", "gpu=true");
  await expect(app.problem).toContainText("key=value:NoSchedule");
  await app.enter("Tolerate another taint", "gpu=true:NoExecute");
  await expect(app.field("Tolerate another taint")).toHaveValue("");
  for (const taint of ["gpu=true:NoExecute", "dedicated=db:NoSchedule"]) await app.button(`Tolerate ${taint}`).click();
  await app.enter("Only on nodes with these labels", "");
  await pick(app, "Spread them evenly by node", "Off");
  await pick(app, "Keep replicas apart by zone", "Off");
  await expect(app.lead).toContainText("no scheduling rules");
  expect(await app.text()).not.toContain("schedulingPolicy:");
});

test("a plain pod template gets rules, in Placement and in Affinity", async ({ app }) => {
  await start(app, "Deployment");
  const before = await app.text();
  await app.enter("Replicas", "9");
  await pick(app, "Keep replicas apart by node", "Required");
  await expect(app.lead).toContainText(/of 9 fit: each usable node has a replica already/);
  await app.button("Affinity").click();
  await expect(app.lead).toContainText("never two replicas on one node");
  await app.button("Undo").click();
  await app.button("Undo").click();
  await expect.poll(app.text).toBe(before);
});

test("a legacy affinity says that it edits the whole Cluster, and converts", async ({ app }) => {
  await app.paste(legacyCluster());
  await expect(app.element.locator(".card.result")).toContainText("never two replicas in one zone");
  await expect(app.element.locator(".reach")).toContainText("the whole Cluster orders");
  const before = await rules(app).allInnerTexts();
  await app.button("Convert to schedulingPolicy").dblclick();
  await app.expectText(/replicas: 3\n {4}schedulingPolicy:\n {6}affinity:/);
  await expect(app.element.getByRole("group", { name: "Keep replicas apart by zone" })).toBeVisible();
  await expect(rules(app)).toHaveText(before);
  await expect(app.element.locator(".reach")).toBeHidden();
});

test("200 servers on 20 nodes, 60% Allocated, in one step", async ({ app }) => {
  await app.choose("ramp", "Servers");
  await app.field("Allocated %").fill("140");
  await expect(app.problem).toHaveText("The most is 100.");
  await expect(app.button("Add sample servers")).toBeDisabled();
  for (const [name, value] of Object.entries({ Servers: "200", "On nodes": "20", "Allocated %": "60" }))
    await app.element.getByRole("spinbutton", { name, exact: true }).fill(value);
  await app.button("Add sample servers").dblclick();
  await expect(app.lead).toHaveText("200 GameServers on 20 nodes: 120 Allocated and 80 Ready.");
  await app.button("Add a request").click();
  await expect(app.lead).toContainText("The request gets arena-");
});

test("the table shows namespaces and whole GKE names, and refuses a count above capacity", async ({ app }) => {
  const node = "gke-prod-europe-west4-game-servers-pool-8f3c21ab-x7kq";
  await app.paste(
    example("burst").replaceAll("node-1", node).replace("name: rooms-b", "name: rooms-b\n  namespace: games"),
  );
  await app.button("Servers").click();
  await expect(app.rows("GameServers").nth(1)).toContainText("games");
  const field = app.field("Node of default/rooms-a");
  await expect(field).toHaveValue(node);
  expect(
    await field.evaluate((box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]),
  ).toEqual([0, 0]);
  const before = await app.text();
  await app.enter("Count rooms of default/rooms-a", "11");
  await expect(app.problem).toHaveText("The most is 10.");
  expect(await app.text()).toBe(before);
});

test("selectors are added, edited and removed", async ({ app }) => {
  await app.choose("burst");
  await app.enter("Free rooms of selector #1", "9");
  await app.expectText(/rooms: \{minAvailable: 9}/);
  await app.button("+ Add a selector").dblclick();
  await expect(app.element.locator(".selector")).toHaveCount(3);
  await pick(app, "State of selector #3", "Allocated");
  await app.enter("Labels of selector #3", "game");
  await expect(app.problem).toHaveText("Write game as key=value.");
  await app.field("Labels of selector #3").press("Escape");
  await app.field("Labels of selector #3: add one").selectOption("game=rooms (4 servers)");
  await app.expectText(/- \{gameServerState: Allocated, matchLabels: \{game: rooms}}/);
  await app.button("Remove selector #3").click();
  await app.enter("Free rooms of selector #1", "1");
  await expect.poll(app.text).toBe(example("burst"));
  await app.enter("Each request adds to rooms", "2");
  await app.expectText(/action: Increment, amount: 2/);
  await pick(app, "Scheduling", "Distributed");
  await app.expectText(/scheduling: Distributed/);
});

test("a request selects among policies, and shows the server that it would get", async ({ app }) => {
  await app.paste(TWO);
  await app.button("Add a request").click();
  await app.enter("Labels of paris", "region=eu");
  await app.enter("Policy selector", "region=eu");
  await expect(app.lead).toHaveText("paris serves every request.");
  await expect(app.element.getByText("ohio, left out")).toBeVisible();
  const server =
    "{apiVersion: agones.dev/v1, kind: GameServer, metadata: {name: gs-1, namespace: games}, spec: {template: {spec: {containers: [{name: game}]}}}, status: {state: Ready, nodeName: n1}}";
  await app.paste(`${await app.text()}---\n${server}\n`);
  await expect(app.element.locator(".sum")).toContainText("The request gets gs-1");
  await app.button("See why").click();
  await expect(app.details).toContainText("It is routed to this cluster's servers in games.");
});

test("a cluster is renamed, with its outage", async ({ app, page }) => {
  await app.button("Outage in eu").click();
  await expect(app.element.locator(".view")).toContainText("75% of requests wait 30 s");
  await app.button("Rename eu").click();
  await page.keyboard.type("us");
  await page.keyboard.press("Enter");
  await expect(app.problem).toHaveText("Another cluster has that name.");
  await app.field("Name of eu").fill("europe");
  await page.keyboard.press("Enter");
  await expect(app.lead).toContainText("europe is down");
  await expect(app.button("Rename europe")).toBeFocused();
  await app.button("Outage in europe").click();
  await expect.poll(app.text).toBe(example("weighted-split").replace("clusterName: eu", "clusterName: europe"));
});

test("a cluster is renamed only in the routing on show", async ({ app, page }) => {
  const staging = TWO.replaceAll("metadata:", "metadata:\n  namespace: staging");
  await app.paste(documents(TWO, staging));
  await app.field("Which one to show").selectOption("Routing in staging");
  await app.button("Rename paris").click();
  await app.field("Name of paris").fill("lyon");
  await page.keyboard.press("Enter");
  await expect.poll(app.text).toBe(documents(TWO, staging.replace("clusterName: paris", "clusterName: lyon")));
});

test("an outage that is switched off and on keeps its failure and its comment", async ({ app }) => {
  const text = example("outage").replace("Hanging}", "Refusing} # as in March");
  await app.paste(text);
  await expect(app.element.locator(".view")).toContainText("6.3 s");
  await app.button("Outage in eu").click();
  await expect(app.lead).toContainText("eu serves 75%");
  await app.button("Outage in eu").click();
  await expect(app.lead).toContainText("eu is down");
  expect(await app.text()).toBe(text);
});
