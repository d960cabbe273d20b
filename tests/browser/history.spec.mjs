// One history for each draft, over all its files.
import { expect, Simulator, test } from "./fixtures.mjs";
import { policy, TWO } from "./inputs.mjs";

const THREE = { "a.yaml": policy("paris", 1), "b.yaml": policy("ohio", 1), "c.yaml": policy("lima", 1) };

test("Undo and Redo reach a file that is not on show", async ({ app }) => {
  await app.open(THREE);
  const whole = await app.text();
  await app.enter("Weight of ohio, as a number", "7");
  await app.button("Remove the policy lima").click();
  await expect.poll(app.text).not.toContain("lima");
  await expect(app.element.locator(".file .changed")).toHaveText(["b.yaml", "c.yaml"]);
  const changed = await app.text();

  await app.button("Undo").click();
  await expect(app.editor).toContainText("name: lima");
  await app.button("Undo").click();
  await expect.poll(app.text).toBe(whole);
  await expect(app.field("Weight of ohio, as a number")).toHaveValue("1");
  await app.button("Redo").dblclick();
  await expect.poll(app.text).toBe(changed);
  await expect(app.button("Redo")).toBeDisabled();
});

test("the keys undo the last change, wherever the focus is", async ({ app, page }) => {
  await app.paste(TWO);
  await app.enter("Priority of paris", "3");
  const before = await app.text();
  for (const focus of [app.field("Priority of paris"), app.editor, page.locator("h1")]) {
    await app.button("Remove the policy ohio").click();
    await expect(app.lead).toHaveText("paris serves every request.");
    await focus.click();
    await page.keyboard.press("ControlOrMeta+z");
    await expect.poll(app.text).toBe(before);
    await expect(app.field("Priority of paris")).toHaveValue("3");
  }
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect.poll(app.text).not.toContain("ohio");
});

test("a run of typing, a fix, an opening and a closing are each one step", async ({ app, page }) => {
  const steps = [];
  const step = async (act) => {
    steps.push(await app.text());
    await act();
    await expect.poll(app.text).not.toBe(steps.at(-1));
    await app.settled();
  };
  await step(() => app.paste(`${policy("paris", 1)}    serverCA: YQ==\n`));
  await step(() => page.keyboard.type("#12"));
  await step(() => app.findings.getByRole("button", { name: "Change to serverCa" }).click());
  await step(() => app.open({ "more.yaml": policy("ohio", 1) }));
  await step(() => app.button("Close manifests.yaml").click());
  for (const text of steps.toReversed()) {
    await app.button("Undo").click();
    await expect.poll(app.text).toBe(text);
  }
  await expect(app.button("Undo")).toBeDisabled();
  await expect(app.editor).toContainText("name: eu");
});

test("an example is no step of a draft's history", async ({ app }) => {
  await app.paste(TWO);
  await app.enter("Weight of ohio, as a number", "7");
  await app.choose("outage");
  await expect(app.button("Undo")).toBeDisabled();
  await app.chooseDraft("Policies paris and ohio");
  await app.button("Undo").click();
  await expect.poll(app.text).toBe(TWO);
  await app.reload();
  expect(await app.text()).toBe(TWO);
});

test("an embed undoes its own changes, a Reset too, and leaves the host's keys alone", async ({ docs, page }) => {
  await page.goto(docs.publish(`<input aria-label="Search"><alloc-sim><pre>${TWO}</pre></alloc-sim>`));
  const embed = new Simulator(page);
  await embed.button("Remove the policy ohio").click();
  await expect(embed.lead).toHaveText("paris serves every request.");
  await page.getByLabel("Search").press("ControlOrMeta+z");
  expect(await embed.text()).not.toContain("ohio");
  await embed.button("Reset").click();
  await expect(embed.lead).toContainText("75%");
  await embed.button("Undo").click();
  await expect(embed.lead).toHaveText("paris serves every request.");
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(embed.text).toBe(TWO);
});

test("on a Cyrillic keyboard too, Undo first takes back a field's unwritten text", async ({ app, context, page }) => {
  await app.paste(TWO);
  const weight = app.field("Weight of ohio, as a number");
  await weight.fill("many");
  const session = await context.newCDPSession(page);
  const ctrlZ = { type: "rawKeyDown", modifiers: 2, key: "я", code: "KeyZ", windowsVirtualKeyCode: 90 };
  await session.send("Input.dispatchKeyEvent", ctrlZ);
  await expect(weight).toHaveValue("25");
  expect(await app.text()).toBe(TWO);
});
