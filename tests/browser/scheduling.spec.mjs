import { expect, test } from "./fixtures.mjs";
import { legacyCluster } from "./cluster-inputs.mjs";

const rules = (app) => app.element.locator(".rules li");

test("the merge shows each rule's origin, and the widened node terms", async ({ app }) => {
  await app.choose("widening-merge");
  await expect(rules(app)).toContainText([/disk=ssd.*cluster/, /or else.*pool=db.*data plane/]);
  await expect(app.element.locator(".tree")).toHaveText(/any of.*all of.*disk=ssd.*all of.*pool=db/);
  await expect(app.findings).toContainText("widens");
  await expect(app.field("the pod's YAML")).toContainText("nodeSelectorTerms:");
  await rules(app).first().getByRole("button").click();
  await expect.poll(app.selection).toBe("nodeLabels");
});

test("overridden settings are struck through", async ({ app }) => {
  await app.paste(legacyCluster().replace("replicas: 3", "affinity: {tenancy: DedicatedNode}"));
  await expect(app.element.locator(".setting s")).toContainText(["podAntiAffinity", "topologyKeys"]);
  await expect(app.lead).toContainText("KubeBlocks 0.7 is a guess");
});

test("the affinity controls edit the YAML in place", async ({ app }) => {
  await app.paste(legacyCluster());
  await expect(rules(app).first()).toContainText("never two replicas in one zone");
  await app.field("Replicas").fill("4");
  await expect(app.findings).toContainText(/1 replica of \S+ stays Pending/);
  await app.button("Preferred").click();
  await app.button("kubernetes.io/hostname").click();
  await expect(app.button("kubernetes.io/hostname")).toHaveAttribute("aria-pressed", "true");
  await app.button("topology.kubernetes.io/zone").click();
  await app.button("DedicatedNode").click();
  await app.expectText(
    /podAntiAffinity: Preferred\n {4}topologyKeys:\n {4}- kubernetes.io\/hostname\n {4}tenancy: DedicatedNode\n[^]*replicas: 4/,
  );
});

test("the data plane has its own editor, and the Helm defaults", async ({ app }) => {
  await app.paste(legacyCluster());
  await app.button("Use the Helm chart's defaults").click();
  await expect(rules(app)).toContainText([/preferably on nodes with kb-data=true/, /tolerates the taint kb-data=true/]);
  await app.enter("Data-plane tolerations", '[{"key": "gpu", "operator": "Exists"}]');
  await expect(rules(app).last()).toContainText("gpu");
  await app.enter("Data-plane tolerations", "- key: db\n  operator: Exists");
  await expect(rules(app).last()).toContainText("any db taint");
  await app.enter("Data-plane affinity", "{nodeAffinity: [");
  await expect(app.problem).toContainText("as YAML or as JSON");
  await app.button("Clear").click();
  await expect(rules(app)).toHaveCount(2);
});

test("the version switch shows what an upgrade loses", async ({ app }) => {
  await app.choose("upgrade");
  await expect(app.rows("On upgrade from 0.9 to 1.0")).toContainText([
    "replicas that fit3 of 30 of 3",
    /tolerates the taint kb-data/,
  ]);
  const warning = app.element.getByText("After an upgrade to KubeBlocks 1.0, 0 of 3 replicas would fit.");
  await expect(warning).toBeInViewport();
  await app.button("1.0").click();
  await expect(warning).toBeHidden();
  await expect(app.element.getByText("1.0.2 and later").first()).toBeVisible();
  await expect(app.field("Data-plane affinity")).toBeHidden();
  await expect(app.lead).toContainText("does not get the cluster's affinity or the data plane's tolerations");
  await app.button("Placement").click();
  await expect(app.lead).toContainText("0 of 3 fit");
});

test("federation members are switches that write the annotation", async ({ app }) => {
  await app.choose("hpa-targets");
  await expect(app.button("asia")).toHaveAttribute("aria-pressed", "false");
  await app.button("asia").click();
  await expect(app.field("the annotation")).toHaveText('{"Names":["us","eu","asia"]}');
  await app.button("us").click();
  await app.expectText(/cluster-list: .*\["eu","asia"]/);
  await expect(app.field("the annotation")).toHaveText('{"Names":["eu","asia"]}');
  await app.enter("Member clusters, with commas between them", "eu, asia, mars");
  await expect(app.button("mars")).toHaveAttribute("aria-pressed", "false");
});
