import { expect, test } from "./fixtures.mjs";
import { documents, example, policy, TWO } from "./inputs.mjs";

test("a pinned baseline shows what an edit changes, and can be gone back to", async ({ app }) => {
  await app.button("Pin as baseline").click();
  await app.field("Weight of us").fill("0");
  await app.button("Compare").click();
  await expect(app.rows("Routing in default")).toContainText(["eu serves75%100%", "us serves25%never tried"]);
  await expect(app.rows("Findings")).toContainText([/zero-weight.*worse/]);
  await app.button("Go back to the baseline").click();
  await expect.poll(app.text).toBe(example("weighted-split"));
  await app.button("Undo").click();
  await app.button("Make this the baseline").click();
  await expect(app.lead).toHaveText("No outcome changes.");
  await expect(app.details).toHaveText("1 error or warning is on both sides.");
});

test("an after file is compared with the baseline, or on request kept beside it", async ({ app }) => {
  await app.open({ "before.yaml": TWO });
  await app.button("Pin as baseline").click();
  await app.open({ "after.yaml": documents(policy("paris", 1), policy("lima", 1)) });
  await expect(app.files).toHaveText(["after.yaml"]);
  await expect(app.rows("Routing in default")).toContainText([/ohio serves25%/]);
  await app.button("Keep both instead").click();
  await expect(app.files).toHaveText(["before.yaml", "after.yaml"]);
});

test("a Scenario that is not on show counts, and the headline names the worst change", async ({ app }) => {
  await app.choose("guard");
  await app.button("Pin as baseline").click();
  await app.paste(example("guard").replace("availability: 0.9", "availability: 0.5"));
  await app.button("Compare").click();
  await expect(app.lead).toContainText(/^Worse in Expectations/);
  await expect(app.rows("Routing in default, under the Scenario eu down")).toContainText(["asia serves10%50%"]);
  await expect(app.rows("Expectations").first()).toContainText("worse");
});

test("broken YAML cannot be pinned", async ({ app }) => {
  await app.paste(TWO);
  await app.paste(TWO.replace("priority: 1", "priority: [1"));
  await expect(app.button("Show what still reads")).toBeVisible();
  await expect(app.button("Pin as baseline")).toBeDisabled();
  await app.paste(TWO);
  await app.button("Pin as baseline").click();
  await app.button("Compare").click();
  await app.paste(TWO.replace("priority: 1", "priority: [1"));
  await expect(app.button("Show what still reads")).toBeVisible();
  await expect(app.button("Make this the baseline")).toBeDisabled();
  await expect(app.button("Unpin baseline")).toBeEnabled();
});

test("a shared file is compared with the baseline too", async ({ app }) => {
  await app.open({ "before.yaml": TWO });
  await app.button("Pin as baseline").click();
  const trailer = '---\n# allocsim shows this as: {"version":1,"files":[],"scenario":null,"view":"failover"}\n';
  const buffer = Buffer.from(documents(policy("paris", 1), policy("ohio", 1)) + trailer);
  await app.field("Open files").setInputFiles({ name: "allocsim.yaml", buffer, mimeType: "" });
  await expect(app.files).toHaveText(["allocsim.yaml"]);
  await expect(app.rows("Routing in default")).toContainText(["ohio serves25%50%"]);
});
