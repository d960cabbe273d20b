// A control shows what is written, and setting it and setting it back gives the text that was there.
import { load, loadAll } from "js-yaml";
import { expect, test } from "./fixtures.mjs";
import { documents, example } from "./inputs.mjs";

/** The same objects, as people and tools write them. */
const commented = (text) => text.replace(/^( *[\w-]+: [^|#\n]+)$/gm, "$1  # why");
const asJson = (text) => documents(loadAll(text).map((object) => `${JSON.stringify(object, null, 2)}\n`));
const onOneLine = (text) => documents(loadAll(text).map((object) => `${JSON.stringify(object)}\n`));

/** Between them, these have every sort of control. */
const INPUTS = [
  ["outage", "Routing", commented],
  ["weighted-split", "Routing", asJson],
  ["surge", "Failover", commented],
  ["burst", "Allocation", commented],
  ["overflow", "Overflow", onOneLine],
  ["scale-down", "Fleet", commented],
  ["rollout", "Timeline", commented],
  ["hpa-targets", "Federation", commented],
  ["upgrade", "Affinity", commented],
  ["update-hangs", "Placement", commented],
  ["pending-replica", "Placement", asJson],
  ["database-blocks", "Drain", commented],
];

const nameOf = (control) => control.evaluate((own) => own.ariaLabel ?? own.textContent);

/** Each is a pair of steps: the first sets a control, and the second sets it back. */
async function trips(app) {
  const view = app.element.locator(".entry");
  const all = [];
  const type = (field, value) => async () => {
    await field.fill(value);
    await field.blur();
    await app.settled();
    if ((await field.getAttribute("aria-invalid")) !== "true") await expect(field).toHaveValue(value);
  };
  const press = (button, pressed) => async () => {
    await button.click();
    await app.settled();
    await expect(button).toHaveAttribute("aria-pressed", pressed);
  };
  for (const found of await view.locator("input[role=spinbutton]").all()) {
    const [field, value] = [app.field(await nameOf(found)).first(), await found.inputValue()];
    if (/^\d+$/.test(value)) all.push([type(field, String(Math.abs(value - 1))), type(field, value)]);
  }
  for (const found of await view.locator("button.switch").all()) {
    const [button, was] = [app.button(await nameOf(found)).first(), await found.getAttribute("aria-pressed")];
    all.push([press(button, String(was === "false")), press(button, was)]);
  }
  for (const found of await view.locator(".segmented:has([aria-pressed=true])").all()) {
    const group = view.getByRole("group", { name: await nameOf(found), exact: true }).first();
    const choice = async (pressed) => {
      const name = await nameOf(found.locator(`[aria-pressed=${pressed}]`).last());
      return group.getByRole("button", { name, exact: true });
    };
    const [other, chosen] = [await choice(false), await choice(true)];
    if ((await nameOf(chosen)) !== "Chosen nodes") all.push([press(other, "true"), press(chosen, "true")]);
  }
  return all;
}

for (const [name, view, shape] of INPUTS) {
  test(`each control of ${view}, in ${name} (${shape.name})`, async ({ app }) => {
    const text = shape(example(name));
    await app.paste(text);
    await app.button(view).click();
    await app.settled();
    let edits = 0;
    for (const [set, setBack] of await trips(app)) {
      await set();
      edits += (await app.text()) !== text;
      await setBack();
      await expect.poll(app.text).toBe(text);
    }
    expect(edits).toBeGreaterThan(0);
  });
}

test("a rule's written weight comes back with it", async ({ app }) => {
  const web = loadAll(example("update-hangs")).find(({ kind }) => kind === "Deployment");
  const { podAntiAffinity } = web.spec.template.spec.affinity;
  const [podAffinityTerm] = podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution;
  web.spec.template.spec.affinity.podAntiAffinity = {
    preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 20, podAffinityTerm }],
  };
  await app.paste(JSON.stringify(web));
  const group = app.element.locator(".segmented", {
    has: app.page.locator("[aria-pressed=true]", { hasText: "Preferred" }),
  });
  const rule = app.element.getByRole("group", { name: await nameOf(group), exact: true });
  for (const name of ["Required", "Preferred"]) {
    await rule.getByRole("button", { name }).click();
    await app.settled();
  }
  expect(load(await app.text())).toEqual(web);
});
