// Controls write what was meant, and stay where they are.
import { legacyCluster } from "./cluster-inputs.mjs";
import { expect, test } from "./fixtures.mjs";
import { documents, example, policy, scenario, times, TWO } from "./inputs.mjs";

const server = (name, namespace = "default") => `apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: ${name}, namespace: ${namespace}, labels: {mode: duel}}
spec: {template: {spec: {containers: [{name: game}]}}}
status: {state: Ready, nodeName: node-1}
`;
const top = async (control) => Math.round((await control.boundingBox()).y);
const count = async (app, word) => (await app.text()).split(word).length - 1;

for (const [pace, doubleClick] of [
  ["quick", (app, control) => control.dblclick().then(app.settled)],
  ["slow", (app, control) => app.slowDoubleClick(control)],
]) {
  test(`a ${pace} double click removes one object, and adds one`, async ({ app }) => {
    await app.paste(documents(times(4, (index) => policy(`c${index}`, 1))));
    await doubleClick(app, app.button("Remove the policy c1"));
    await doubleClick(app, app.button("+ Add a policy"));
    await expect(app.element.locator(".identity .cluster")).toHaveText(["c0", "c2", "c3", "cluster-4"]);

    await app.paste(documents(["a", "b", "c"].map((name) => server(name))));
    await doubleClick(app, app.button("Remove a"));
    await doubleClick(app, app.button("Duplicate b"));
    await expect(app.rows("GameServers").locator(".server-name .link")).toHaveText(["b", "b-2", "c"]);

    await app.paste(example("overflow").split("---\n")[0]);
    await doubleClick(app, app.button("Add sample servers"));
    expect(await count(app, "kind: GameServer\n")).toBe(9);
    await expect(app.whatIfs).toHaveCount(0);
  });

  test(`a ${pace} double click on a topology key touches no other`, async ({ app }) => {
    await app.paste(legacyCluster().replace("- topology.kubernetes.io/zone", "- rack\n    - row"));
    await doubleClick(app, app.button("rack"));
    await expect(app.button("rack")).toBeVisible();
    await expect(app.button("row")).toHaveAttribute("aria-pressed", "true");
  });
}

test("servers of one name in two namespaces are edited apart", async ({ app }) => {
  await app.paste(documents(server("a", "eu"), server("a", "us")));
  await app.field("Node of us/a").fill("node-2");
  await expect(app.field("Node of eu/a")).toHaveValue("node-1");
  await app.field("Node of us/a").press("Enter");
  await expect.poll(app.text).toBe(documents(server("a", "eu"), server("a", "us").replace("node-1", "node-2")));
});

test("a number field writes a whole valid value, or says why not", async ({ app, page }) => {
  await app.paste(TWO);
  const weight = app.field("Weight of ohio, as a number");
  await weight.fill("0");
  await app.expectText(/weight: 0 #/);
  await page.keyboard.type(".5");
  await expect(app.problem).toHaveText("Enter a whole number, in digits alone.");
  await expect.poll(app.text).toBe(TWO);
  await page.keyboard.press("Escape");
  await expect(weight).toHaveValue("25");
  await page.keyboard.press("ArrowUp");
  await app.expectText(/weight: 26 #/);
  await app.enter("Priority of ohio", "-1");
  await expect(app.problem).toHaveText("The least is 0.");

  await app.button("Outage in paris").click();
  for (const [typed, written] of [
    ["99.9", "0.999"],
    ["100", "1"],
  ]) {
    await app.enter("Availability of paris in percent, as a number", typed);
    await expect(app.whatIfs).toHaveText([`clusters.paris.availability: ${written}, failure: Hanging`]);
    await expect(app.field("Availability of paris in percent, as a number")).toHaveValue(typed);
  }
});

test("emptying the surge's size keeps its field", async ({ app }) => {
  await app.choose("surge");
  await app.field("Requests in the rush").fill("");
  await expect(app.problem).toBeVisible();
  expect(await app.text()).toBe(example("surge"));
  await app.page.keyboard.type("40");
  await app.expectText(/surge: 40\n/);
  await expect(app.problem).toHaveCount(0);
});

test("a bad label is refused in place, and an edited row keeps its place", async ({ app }) => {
  const text = documents(server("a"), server("b"));
  await app.paste(text);
  await app.enter("Labels of a", "mode=a b");
  await expect(app.rows("GameServers").first().getByRole("alert")).toBeVisible();
  await expect(app.field("Labels of a")).toHaveValue("mode=a b");
  await app.enter("Labels of a", "a=1, a=2");
  await app.enter("Node of b", "Node B!");
  await expect(app.problem).toHaveText([/is there twice/, /lower-case/]);
  expect(await app.text()).toBe(text);

  await app.button("Node").click();
  await app.enter("Node of a", "node-9");
  await expect(app.rows("GameServers").locator(".server-name .link")).toHaveText(["a", "b"]);
});

test("servers with errors are said to be left out of the table", async ({ app }) => {
  await app.paste(documents(server("a"), server("b").replace(/spec:.*\n/, "")));
  await expect(app.rows("GameServers")).toHaveCount(1);
  await expect(app.element.getByText("Left out because of errors: 1 GameServer.")).toBeVisible();
});

test("the version switch stays when the version takes no Cluster", async ({ app }) => {
  await app.paste(`apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: {name: orders}
spec: {terminationPolicy: Delete, componentSpecs: [{name: mysql, componentDef: mysql, replicas: 3}]}
`);
  await app.button("0.9").click();
  await expect(app.lead).toContainText("No Cluster here runs on this version");
  await expect(app.button("0.9")).toHaveAttribute("aria-pressed", "true");
  await expect(app.button("0.9")).toBeFocused();
  await app.button("1.0").click();
  await expect(app.field("Replicas")).toHaveValue("3");
});

for (const width of [1400, 375]) {
  test(`at ${width} px, a row stays under the pointer while what is above it grows and shrinks`, async ({ app }) => {
    await app.page.setViewportSize({ width, height: 900 });
    for (const [name, use] of [
      ["Priority of us", (control) => control.press("ArrowDown")],
      ["Priority of asia", (control) => control.press("ArrowDown")],
      ["Priority of us", (control) => control.press("ArrowUp")],
      ["Outage in us", (control) => control.click()],
    ]) {
      const control = app.field(name);
      await control.evaluate((element) => element.scrollIntoView({ block: "center" }));
      await control.hover();
      const [before, lead] = [await top(control), await app.lead.textContent()];
      await use(control);
      await expect(app.lead).not.toHaveText(lead);
      expect(Math.abs((await top(control)) - before), name).toBeLessThanOrEqual(1);
    }
  });
}

test("the last control stays under the pointer when what is below it shrinks", async ({ app }) => {
  await app.paste(legacyCluster());
  await app.button("Use the Helm chart's defaults").click();
  await expect(app.whatIfs).toHaveCount(2);
  await app.element.locator(".fine-print").scrollIntoViewIfNeeded();
  await app.button("Clear").hover();
  const before = await top(app.button("Clear"));
  await app.button("Clear").click();
  await expect(app.whatIfs).toHaveCount(0);
  await app.settled();
  expect(Math.abs((await top(app.button("Clear"))) - before)).toBeLessThanOrEqual(1);
});

test("the focus survives a removal, which takes the policy's comment and what-ifs along", async ({ app }) => {
  const paris = policy("paris", 1);
  await app.paste(documents(`# The old region\n${policy("ohio", 1)}`, paris));
  await app.button("Outage in ohio").click();
  await expect(app.whatIfs).toHaveCount(1);
  await app.button("Remove the policy ohio").press("Enter");
  await expect.poll(app.text).toBe(paris);
  await expect(app.button("paris").nth(0)).toBeFocused();
});

test("the chosen routing survives a change of tab", async ({ app }) => {
  await app.paste(documents(policy("paris", 1), policy("ohio", 1).replace("metadata:", "metadata:\n  namespace: us")));
  await app.field("Which one to show").selectOption("Routing in us");
  await app.button("Failover").click();
  await expect(app.lead).toContainText("ohio");
  await app.button("Routing").click();
  await expect(app.lead).toHaveText("ohio serves every request.");
});

test("what-ifs in force are in view, and each has a reset", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await app.choose("overflow");
  await app.field("Replicas of default/arena").scrollIntoViewIfNeeded();
  await app.field("Replicas of default/arena").fill("5");
  await expect(app.whatIfs).toHaveText(["replicas.default/arena: 5"]);
  await expect(app.whatIfs).toBeInViewport();
  await expect(app.element.getByText("It overrides the replicas")).toBeVisible();
  await app.button("Allocation").click();
  await app.button("Reset replicas.default/arena").click();
  await expect.poll(app.text).toBe(example("overflow"));

  await app.paste(documents(TWO, scenario({ seed: 4, trials: 10 })));
  await app.button("Reset all").click();
  await expect(app.whatIfs).toHaveCount(0);
});

test("a federation switch acts on one workload, and stays", async ({ app }) => {
  const [web] = example("hpa-targets").split("---\n");
  const api = web.replaceAll("web", "api");
  await app.paste(documents(web, api));
  await app.field("Which one to show").selectOption({ label: "Federation of Deployment default/web" });
  await app.button("eu").click();
  const members = "apiVersion: allocsim/v1\nkind: Scenario\nspec:\n  federation:\n    clusters: [us, eu]\n";
  await expect.poll(app.text).toBe(documents(web.replace(',"eu"', ""), api, members));
  await expect(app.button("eu")).toHaveAttribute("aria-pressed", "false");

  await app.paste(documents(web, scenario({ federation: { clusters: ["us", "eu"], setTargets: ["eu"] } })));
  await app.button("Write it into the manifest").click();
  await app.expectText(/cluster-list: .*\["eu"]/);
  await expect(app.whatIfs).toHaveText([/^federation.clusters/]);

  await app.paste(
    documents(web.replace('{"Names":["us","eu"]}', "us,eu"), scenario({ federation: { clusters: ["us"] } })),
  );
  await expect(app.element.getByText("It cannot be read")).toBeVisible();
  await expect(app.field("the annotation")).toHaveCount(0);
});
