// A rendered embed, from the first touch until the simulator has taken over.
import { deployment, node } from "./cluster-inputs.mjs";
import { expect, holdWasm, Simulator, test } from "./fixtures.mjs";
import { documents, example, policy, SCHEDULED, TWO } from "./inputs.mjs";
import { element, pageWith } from "./rendering.mjs";

/** An embed whose wasm is held back. `wake` lets it through, and waits for the live answer. */
async function asleep({ page, rendered }, text = TWO, attributes = "") {
  const [embed, release] = [new Simulator(page), await holdWasm(page)];
  await page.goto(rendered({ "index.html": pageWith(element(text, attributes)) }));
  return Object.assign(embed, { release, wake: () => (release(), embed.awake()) });
}

const slider = (embed) => embed.element.getByRole("slider").first();

async function pointAt(page, control, share) {
  const { x, y, width, height } = await control.boundingBox();
  return (to = share) => page.mouse.move(x + width * to, y + height / 2, { steps: 3 });
}

test("a hover loads it, and the control says so meanwhile", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered });
  await embed.element.getByText("assumptions").click();
  await embed.button("Outage in paris").hover();
  await expect(embed.button("Outage in paris")).toHaveAttribute("aria-busy", "true");
  await expect(embed.element.getByText("Loading…")).toBeVisible();
  await embed.wake();
  await expect(embed.element.getByText("Loading…")).toHaveCount(0);
  await expect(embed.lead).toContainText("paris serves 75%");
  await expect(embed.element.locator("details")).toHaveAttribute("open");
});

test("each click counts, in order, and can be undone", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered });
  await embed.button("Outage in ohio").click();
  await embed.button("Failover").click();
  await embed.wake();
  await expect(embed.button("Failover")).toHaveAttribute("aria-pressed", "true");
  await expect(embed.button("Failover")).toBeFocused();
  await expect(embed.whatIfs).toHaveText([/ohio.availability: 0/]);
  await embed.button("Undo").click();
  await embed.expectText(new RegExp(`^${TWO.replace(/[[\]]/g, "\\$&")}$`));
});

test("a click whose button has gone presses no other", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered }, documents(TWO, policy("lima", 5)));
  const remove = embed.element.getByRole("button", { name: /^Remove.*paris/ });
  await remove.click();
  await remove.click();
  await embed.wake();
  expect((await embed.text()).match(/(?<=clusterName: )\w+/g)).toEqual(["ohio", "lima"]);
});

test("the focus goes where the last click sends it", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered });
  await embed.element.getByRole("button", { name: /^Rename.*paris/ }).click();
  await embed.wake();
  await expect(embed.element.locator("input:focus")).toHaveValue("paris");
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 375, height: 740 } });

  test("a tap counts", async ({ page, rendered }) => {
    const embed = await asleep({ page, rendered });
    await embed.button("Outage in paris").tap();
    await embed.wake();
    await expect(embed.lead).toContainText("paris is down");
  });
});

test("arrow keys count, and half-typed text goes on where it was", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered });
  await embed.field("Weight of ohio, as a number").focus();
  for (const key of ["ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  await embed.field("Weight of paris, as a number").fill("13");
  await page.keyboard.press("ArrowLeft");
  await expect(embed.lead).toHaveCSS("opacity", "0.5");
  await embed.wake();
  await page.keyboard.type("7\n");
  await embed.expectText(/weight: 173 [^]*weight: 27 /);
});

test("a slider's drag goes on through the waking, as one step", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered });
  const move = await pointAt(page, slider(embed), 0.75);
  await move();
  await page.mouse.down();
  await move(0.5);
  embed.release();
  await embed.expectText(/weight: (49|50|51) # paris/);
  await move(-0.1);
  await embed.expectText(/weight: 0 # paris/);
  await page.mouse.up();
  await embed.awake();
  await expect(slider(embed)).toBeFocused();
  await embed.button("Undo").click();
  await embed.expectText(/weight: 75 # paris/);
});

test("a scrub across the timeline counts", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered }, example("ramp"));
  const move = await pointAt(page, embed.element.locator(".plot-area").first(), 0.1);
  await move();
  await page.mouse.down();
  await move(0.5);
  await page.mouse.up();
  await embed.wake();
  await expect(embed.element.locator(".moment h2")).toHaveText(/^At (14m5\ds|15m(\ds)?)$/);
});

test("a list of choices stays until the reader has chosen", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered }, documents(node("n1", "a"), deployment("web", 2), deployment("db", 3)));
  const reported = embed.element.evaluate(
    (element) => new Promise((done) => element.addEventListener("report", () => done())),
  );
  await embed.field("Which one to show").click();
  embed.release();
  await reported;
  await expect(embed.element.locator(".rendered")).toBeVisible();
  await embed.field("Which one to show").selectOption({ index: 2 });
  await embed.awake();
  await expect(embed.lead).toContainText("3 replicas");
});

test("with a height, it stays scrolled to where it was", async ({ page, rendered }) => {
  const embed = await asleep({ page, rendered }, TWO, 'height="250"');
  await embed.button("Outage in ohio").hover();
  const before = await embed.button("Outage in ohio").boundingBox();
  await embed.wake();
  expect(await embed.button("Outage in ohio").boundingBox()).toEqual(before);
});

test("what was typed before even the script came counts", async ({ page, rendered }) => {
  const request = new Promise((resolve) => page.route("**/embed.js", resolve));
  await page.goto(rendered({ "index.html": pageWith(element(TWO)) }), { waitUntil: "commit" });
  const embed = new Simulator(page);
  await expect(embed.button("Outage in paris")).toHaveCSS("pointer-events", "none");
  await embed.field("Weight of paris, as a number").fill("25");
  await (await request).continue();
  await expect(embed.lead).toContainText("50%");
});

for (const file of ["*.wasm", "allocsim-live*", "allocsim-worker*", "a.yaml"]) {
  test(`without ${file} the answer stays, with a message, and a later click tries again`, async ({
    context,
    page,
    rendered,
  }) => {
    await context.route(`**/${file}`, (route) => route.abort());
    await page.goto(rendered({ "a.yaml": TWO, "index.html": pageWith('<alloc-sim src="a.yaml"></alloc-sim>') }));
    const embed = new Simulator(page);
    await embed.button("Outage in paris").click();
    await expect(page.getByRole("alert")).toContainText("allocsim could not load");
    await expect(page.getByRole("alert")).toBeInViewport();
    await expect(embed.lead).toContainText("paris serves 75%");
    await expect(page.getByRole("link", { name: "Its YAML" })).toBeVisible();
    await context.unrouteAll();
    await embed.button("Outage in ohio").click();
    await expect(embed.lead).toHaveText("paris serves every request; ohio is down.");
  });
}

test("a new attribute, value or content wakes it", async ({ page, rendered }) => {
  const changes = [
    [(element) => element.setAttribute("view", "failover"), "is lost"],
    [(element, text) => (element.value = text), "lima serves"],
    [(element, text) => (element.firstChild.textContent = text), "lima serves"],
  ];
  await page.goto(rendered({ "index.html": pageWith(element(TWO).repeat(changes.length)) }));
  for (const [index, [change, lead]] of changes.entries()) {
    const embed = new Simulator(page, page.locator("alloc-sim").nth(index));
    await embed.element.evaluate(change, policy("lima", 1));
    await expect(embed.lead).toContainText(lead);
  }
});

test("an answer to other text than the element has is never left on show", async ({ page, rendered }) => {
  const script = `document.querySelector("alloc-sim").value = ${JSON.stringify(policy("lima", 1))}`;
  const url = rendered({
    "early.js": script,
    "index.html": pageWith(`${element(TWO)}<script src="early.js"></script>`),
  });
  await page.goto(url);
  await expect(new Simulator(page).lead).toHaveText("lima serves every request.");
  await page.route("**/*.wasm", (route) => route.abort());
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("allocsim could not load");
  await expect(page.getByText("name: lima")).toBeVisible();
  await expect(new Simulator(page).lead).toHaveCount(0);
});

test("an answer that depends on the date is made again for the reader's", async ({ page, rendered }) => {
  const [embed, release] = [new Simulator(page), await holdWasm(page)];
  await page.clock.setFixedTime("2030-06-01");
  await page.goto(rendered({ "index.html": pageWith(element(SCHEDULED)) }, { SOURCE_DATE_EPOCH: "1800000000" }));
  await expect(embed.lead).toContainText(/\b5\b/);
  release();
  await expect(embed.lead).toContainText(/\b50\b/);
});
