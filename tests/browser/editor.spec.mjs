import { expect, test } from "./fixtures.mjs";
import { documents, fleetExport, policy } from "./inputs.mjs";

test("a finding is underlined, leads to its line and its page, and fixes itself", async ({ app, page }) => {
  await app.paste(policy("paris", 1).replace("clusterName: paris", "clusterName: 🌍\n    serverCA: YQ=="));
  await expect(app.findings).toContainText("serverCA: did you mean serverCa?");
  await expect
    .poll(async () => (await app.element.locator(".cm-lintRange-error").allTextContents()).join(""))
    .toBe("serverCA: YQ==");
  await app.findings.getByRole("button", { name: /did you mean/ }).click();
  await expect.poll(app.selection).toBe("serverCA: YQ==");

  const [reference] = await Promise.all([
    page.waitForEvent("popup"),
    app.findings.getByRole("link", { name: "unknown-field" }).click(),
  ]);
  await expect(reference.locator(":target")).toHaveText("unknown-field");

  await app.findings.getByRole("button", { name: "Change to serverCa" }).click();
  await expect(app.lead).toHaveText("🌍 serves every request.");
});

test("underlines count characters as the editor does", async ({ app }) => {
  await app.paste(
    '{apiVersion: multicluster.agones.dev/v1, kind: GameServerAllocationPolicy, metadata: {name: a, annotations: {a: "🌍🌍"}}, spec: {priority: 1, weight: x}}',
  );
  await app.findings.getByRole("button").first().click();
  await expect.poll(app.selection).toBe("weight: x");
});

test("fields are completed, and keys highlighted", async ({ app, page }) => {
  await app.paste(policy("paris", 1) + "    ");
  await page.keyboard.type("serv");
  await app.element.getByRole("option", { name: "serverCa" }).click();
  await app.expectText(/\n {4}serverCa: $/);
  await expect(app.editor.locator(".tok-propertyName").first()).toHaveText("apiVersion");
});

test("a completion explains itself, at any depth", async ({ app, page }) => {
  await app.paste("kind: Pod\nspec:\n  tolerations:\n  - ");
  await page.keyboard.type("oper");
  await expect(app.element.locator(".cm-completionInfo code")).toHaveText(["Equal", "Exists"]);
  await app.element.getByRole("option", { name: "operator" }).click();
  await page.keyboard.type("Exi");
  await app.element.getByRole("option", { name: "Exists" }).click();
  await app.expectText(/\n {2}- operator: Exists$/);
});

test("a key is explained on hover", async ({ app }) => {
  await app.paste(policy("paris", 1));
  await app.editor.locator(".tok-propertyName", { hasText: /^priority$/ }).hover();
  await expect(app.element.locator(".cm-help")).toContainText("the smallest number is tried first");
});

test("F1 explains the cursor's field, also to a screen reader", async ({ app, page }) => {
  const help = app.element.locator(".cm-help");
  await app.paste("kind: Pod\nspec:\n  tolerations:\n  - {key: a, operator: Exists}");
  await page.keyboard.press("F1");
  await expect(help.locator("code")).toHaveText(["Equal", "Exists"]);
  await expect(app.element.locator(".cm-announced")).toContainText("Equal, the default");
  await page.keyboard.press("Escape");
  await expect(help).toBeHidden();

  await page.keyboard.press("Home");
  await page.keyboard.press("F1");
  await expect(help).toContainText("The taint's key");
  await page.keyboard.press("ArrowUp");
  await expect(help).toBeHidden();
});

test("choosing a kind fills an empty document, as one step to undo", async ({ app, page }) => {
  const first = `${policy("paris", 1)}---\n`;
  await app.paste(first);
  await page.keyboard.type("kind: Deplo");
  await app.element.getByRole("option", { name: "Deployment" }).click();
  await app.expectText(/\n---\napiVersion: apps\/v1\nkind: Deployment\nmetadata:\n[^]*replicas: 3/);
  expect(await app.text()).toContain(first);
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(app.text).toBe(`${first}kind: Deplo`);
});

test("choosing a kind adds only its name to a document that has text", async ({ app, page }) => {
  await app.paste("metadata: {name: mine}\n");
  await page.keyboard.type("kind: Deplo");
  await app.element.getByRole("option", { name: "Deployment" }).click();
  await expect.poll(app.text).toBe("metadata: {name: mine}\nkind: Deployment");
});

test("a finding's tooltip shows names as code, and the user's text as text", async ({ app }) => {
  await app.paste(`${policy("paris", 1)}    <b>bold</b>: 1\n`);
  await app.element.locator(".cm-lintRange-error").first().hover();
  const tooltip = app.element.locator(".cm-tooltip-lint");
  await expect(tooltip.locator("code").first()).toHaveText("<b>bold</b>");
  await expect(tooltip).not.toContainText("`");
  await expect(tooltip.locator("b")).toHaveCount(0);
});

test("a paste from a terminal is read, and edited in place", async ({ app }) => {
  const text = `$ kubectl apply -f - <<EOF\n${documents(policy("paris", 3), policy("ohio", 1))}EOF\n`;
  await app.paste(text);
  await expect(app.lead).toContainText("paris serves 75%");
  await app.field("Weight of ohio").fill("9");
  await expect.poll(app.text).toBe(text.replace("weight: 1", "weight: 9"));
});

test("a broken document in a new paste does not hide the rest", async ({ app }) => {
  await app.paste(documents(policy("paris", 1), "a: [\n"));
  await expect(app.lead).toHaveText("Cannot tell where requests go: part of the input cannot be read.");
  await expect(app.asSimulated).toContainText("paris serves every request.");
  await expect(app.findings).toContainText("1 error");
});

test("a skipped line is named, and a line inside a manifest is never skipped", async ({ app }) => {
  await app.paste(`$ cat policy.yaml\n${policy("paris", 1)}`);
  await expect(app.findings).toContainText("Line 1 was skipped");
  await app.paste(
    documents(policy("ohio", 1), policy("paris", 1).replace("spec:", "ops@example.com owns this\nspec:")),
  );
  await expect(app.findings).toContainText("1 error");
  await expect(app.findings).not.toContainText("skipped");
});

test("an object that plays no part is listed, and leads to its line", async ({ app }) => {
  const service = "apiVersion: v1\nkind: Service\nmetadata: {name: lobby}\n";
  await app.paste(documents(policy("paris", 1), service));
  await expect(app.findings).toHaveText("No findings; 1 object plays no part");
  const rows = app.rows("Objects that play no part");
  await expect(rows).toHaveText([/Service.*lobby.*this one spreads none/]);
  await rows.getByRole("button").click();
  await expect.poll(app.selection).toMatch(/^(kind: Service|name: lobby|apiVersion: v1)/);
});

test("an empty input says what to paste", async ({ app, page }) => {
  await app.editor.focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await expect(app.lead).toContainText("Paste your manifests");
});

test("files are opened as tabs, in any encoding, and keep their line endings", async ({ app, page }) => {
  const windows = policy("paris", 3).replaceAll("\n", "\r\n");
  const file = (name, buffer) => app.field("Open files").setInputFiles({ name, buffer, mimeType: "text/yaml" });
  await file("paris.yaml", Buffer.from(`\ufeff${windows}`, "utf16le"));
  await expect(app.lead).toHaveText("paris serves every request.");
  await file("ohio.yaml", Buffer.from(policy("ohio", 1)));
  await expect(app.lead).toContainText("paris serves 75%");
  await app.element.locator(".segment", { hasText: "paris" }).click();
  await expect(app.button("paris.yaml")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.insertText("name: lyon");
  await app.button("Close ohio.yaml").click();
  await expect.poll(app.text).toBe(windows.replace("name: paris", "name: lyon"));
});

test("a worker that fails is reported and replaced", async ({ app, page }) => {
  await page.workers()[0].evaluate(() => {
    self.onmessage = ({ data }) => data.request && postMessage({ client: data.client, error: "out of memory" });
  });
  await app.paste(policy("paris", 1));
  await expect(app.notice).toContainText("was restarted");
  await expect(app.lead).toHaveText("paris serves every request.");
});

test("a worker that cannot start is reported, and can be tried again", async ({ app, page }) => {
  await app.paste(policy("paris", 1));
  await page.route("**/allocsim-worker*", (route) => route.abort());
  await page.reload();
  await expect(app.notice).toContainText("The simulator could not run");
  expect(await app.text()).toBe(policy("paris", 1));
  await page.unroute("**/allocsim-worker*");
  await app.button("Try again").click();
  await expect(app.lead).toHaveText("paris serves every request.");
});

test("the reader's limits are named, and nothing is lost", async ({ app }) => {
  const nested = (depth) => `{apiVersion: v1, kind: Other, a: ${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}\n`;
  await app.paste(documents(policy("paris", 1), nested(200)));
  await expect(app.findings).toContainText("No findings");
  await app.paste(documents(policy("ohio", 1), nested(201)));
  await expect(app.findings).toContainText("limit of 200 levels");

  await app.field("Open files").evaluate((input) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(128 * 2 ** 20 + 1)], "huge.yaml"));
    Object.assign(input, { files: transfer.files }).dispatchEvent(new Event("change", { bubbles: true }));
  });
  await expect(app.notice).toContainText("huge.yaml is past the limit of 128 MiB");
  await expect(app.asSimulated).toContainText("ohio serves every request.");
});

test("a newer input stops a long computation", async ({ app, page }) => {
  const [stuck] = page.workers();
  await stuck.evaluate(() => (self.onmessage = ({ data }) => postMessage({ client: data.client, progress: 0.5 })));
  await app.paste(fleetExport(400), { wait: false });
  await expect(app.element.getByText("Reading")).toBeVisible();
  await app.paste(policy("paris", 1));
  await expect(app.lead).toHaveText("paris serves every request.");
  await expect(app.notice).toBeEmpty();
  expect(page.workers()).not.toContain(stuck);
});

test("if the editor cannot be loaded, a plain one does its job", async ({ app, page }) => {
  await page.route("**/allocsim-editor*", (route) => route.abort());
  await page.reload();
  await expect(page.getByText("The editor could not be loaded")).toBeVisible();
  await app.field("Manifests, as plain text").fill(policy("paris", 1));
  await expect(app.lead).toHaveText("paris serves every request.");
});
