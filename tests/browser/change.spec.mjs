// The Change tab: what manifests do to an export, step by step, and apart from the trouble that was there before.
import { changedApp, clusterExport, deployment, node } from "./cluster-inputs.mjs";
import { expect, test } from "./fixtures.mjs";
import { documents } from "./inputs.mjs";

const all = (app, selector) => app.element.locator(selector);
const caption = (app) => all(app, ".chart .sum");
const pods = (app, name) => all(app, ".steps .host").filter({ hasText: name }).locator(".pod");
const EXPORT = clusterExport({ nodes: 6, pods: 12, deployments: 4 }).join("");

async function applyTo(app, cluster, change) {
  await app.open({ "cluster.yaml": cluster });
  await app.open({ "change.yaml": change });
}

test("an update is stepped through, with old and new pods on their nodes", async ({ app }) => {
  await app.choose("change");
  await expect(app.lead).toContainText("checkout: The update hangs after 1 of 3 replicas: CPU runs out.");
  await expect(app.rows("Fields of Deployment checkout")).toHaveText([/image.*checkout:1.*checkout:2/, /cpu800m1500m/]);
  await expect(caption(app)).toContainText("The update hangs here.");
  await expect(all(app, ".steps .pending .pod")).toHaveText(["new, Pending"]);
  await expect(app.button("Next step")).toBeDisabled();

  await app.button("First step").click();
  await expect(all(app, ".steps .pod")).toHaveText(["old", "old", "old"]);
  await app.button("Next step").click();
  await expect(pods(app, "node-c1")).toHaveText(["old", "new"]);
  await app.field("Step, as a number").fill("3");
  await expect(pods(app, "node-c1")).toHaveText(["old, deleted", "new"]);
  await app.button("Table of: The update, step by step").click();
  await expect(app.rows("The update, step by step").last()).toContainText("1 old, deleted; 1 new, Ready");
});

test("the fix goes into the manifest, completes the update, and can be undone", async ({ app }) => {
  await app.choose("change");
  await app.slowDoubleClick(app.button("Set maxUnavailable: 1"));
  await expect(app.lead).toContainText("The update completes");
  await expect(all(app, ".steps .pod")).toHaveText(["new", "new", "new"]);
  await app.expectText(/maxUnavailable: 1[^]*# The cluster, as an export/);
  await app.button("Undo").click();
  await app.button("Add 1 more node like node-a1").click();
  await expect(app.lead).toContainText("The update completes");
});

test("a manifest that is dropped after an export is the first thing shown, and after a reload too", async ({ app }) => {
  await app.open({ "cluster.yaml": EXPORT });
  await app.button("Placement").click();
  await app.open({ "change.yaml": changedApp(1, "900m") });
  await expect(app.lead).toContainText("app-1: The update completes");
  await expect(app.element.getByText("3 other workloads are as they were.")).toBeVisible();
  await app.reload();
  await expect(app.button("Change")).toHaveAttribute("aria-pressed", "true");
});

test("a manifest without a namespace is given one", async ({ app }) => {
  await applyTo(app, EXPORT, changedApp(2, "900m", {}));
  await expect(app.lead).toContainText("may be meant for another namespace");
  await app.field("Namespace").selectOption("team-2");
  await expect(app.lead).toContainText("app-2: The update completes");
  await expect(app.files).toContainText(["what-if.yaml"]);
  await app.field("Namespace").selectOption("default");
  await expect(app.lead).toContainText("may be meant for another namespace");
});

test("a refused change is shown at its line", async ({ app }) => {
  await applyTo(app, EXPORT, changedApp(1, "200m").replaceAll('"app":"app-1"', '"app":"other"'));
  await expect(app.lead).toContainText("Deployment team-1/app-1 cannot be applied");
  await expect(app.related).toContainText(["selector may not change"]);
});

test("earlier trouble stands apart, and each changed workload can be stepped through", async ({ app }) => {
  const stuck = JSON.parse(deployment("stuck", 1, 99));
  stuck.metadata.uid = "stuck";
  const cluster = documents(EXPORT, `${JSON.stringify(stuck)}\n`);
  await applyTo(app, cluster, documents(changedApp(1, "900m"), changedApp(2, "900m")));
  await expect(app.lead).toHaveText("The 2 workloads that it changes fit, and no other fits worse.");
  await expect(app.rows("Trouble that was there before")).toHaveText([/stuck.*CPU runs out/]);
  await app.field("Workload to step through").selectOption("Deployment app-2");
  await app.button("First step").click();
  await expect(all(app, ".steps .host").filter({ hasText: "old" })).toHaveText([/node-0/, /node-1/, /node-2/]);
  await app.rows("Workloads").getByRole("button", { name: "app-1" }).click();
  await expect(app.button("Placement")).toHaveAttribute("aria-pressed", "true");
  await expect(app.lead).toContainText("The update completes");
});

test("Pods that stand for their workload have no controls, and without Nodes the export line is offered", async ({
  app,
}) => {
  await app.paste(deployment("web", 2));
  await app.button("Placement").click();
  await expect(app.field("the export command")).toContainText("kubectl get namespaces,nodes,pods,");
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "lone", uid: "u" }, spec: { nodeName: "a1" } };
  pod.metadata.ownerReferences = [{ kind: "ReplicaSet", name: "web", controller: true }];
  await app.paste(documents(node("a1", "a"), `${JSON.stringify(pod)}\n`));
  await expect(app.lead).toContainText("The replica is running");
  await expect(app.field("Replicas")).toHaveCount(0);
});
