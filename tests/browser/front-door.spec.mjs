// What a stranger meets: the first answer, the questions, the starters, the phone's panes and the findings beside an answer.
import { deployment } from "./cluster-inputs.mjs";
import { EXAMPLES, expect, holdWasm, Simulator, test, violations } from "./fixtures.mjs";
import { documents, example, policy, TWO } from "./inputs.mjs";

const door = (app) => app.element.locator(".front-door");

test("the page opens on its answer before the wasm arrives, and what is pasted meanwhile counts", async ({
  page,
  site,
}) => {
  const [app, release] = [new Simulator(page), await holdWasm(page)];
  await page.goto(site.url, { waitUntil: "domcontentloaded" });
  await expect(app.lead).toBeVisible();
  await expect(app.lead).toContainText("eu serves 75%");
  await expect(app.field("Manifests, as plain text")).toHaveValue(example("weighted-split"));
  expect(await violations(page)).toEqual([]);
  await app.field("Manifests, as plain text").fill(TWO);
  await page.keyboard.type("# ab");
  await page.keyboard.press("ArrowLeft");
  release();
  await expect(app.lead).toContainText("paris serves 75%");
  await expect(app.editor).toBeFocused();
  await page.keyboard.type("-");
  await app.expectText(`${TWO}# a-b`);
  await app.reload();
  expect(await app.text()).toBe(`${TWO}# a-b`);
});

for (const way of ["picked", "dropped"]) {
  test(`a file that is ${way} before the wasm arrives is opened`, async ({ page, site }) => {
    const [app, release] = [new Simulator(page), await holdWasm(page)];
    await page.goto(site.url, { waitUntil: "domcontentloaded" });
    await app.lead.waitFor();
    if (way === "picked") {
      await app.field("Open files").setInputFiles({ name: "two.yaml", buffer: Buffer.from(TWO), mimeType: "" });
    } else {
      await app.lead.evaluate((lead, text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "two.yaml"));
        lead.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      }, TWO);
    }
    release();
    await expect(app.lead).toContainText("paris serves 75%");
    await expect(app.files).toHaveText(["two.yaml"]);
  });
}

test("a link or a draft never shows the example's answer first", async ({ app, browser, page, site }) => {
  await app.paste(TWO);
  const visits = [
    [await browser.newPage(), await app.link()],
    [page, site.url],
  ];
  await app.settled();
  for (const [tab, url] of visits) {
    const [opened, release] = [new Simulator(tab), await holdWasm(tab)];
    await tab.addInitScript(() => {
      const look = () => {
        const lead = document.querySelector("alloc-sim")?.shadowRoot?.querySelector(".rendered .lead");
        window.hasShownExample ||= lead?.checkVisibility({ visibilityProperty: true });
        window.frameCount = (window.frameCount ?? 0) + 1;
        requestAnimationFrame(look);
      };
      requestAnimationFrame(look);
    });
    await tab.goto(url, { waitUntil: "domcontentloaded" });
    await expect(opened.element.locator(".tagline")).toBeVisible();
    await tab.waitForFunction(() => window.frameCount > 30);
    release();
    await expect(opened.lead).toContainText("paris serves 75%");
    expect(await tab.evaluate(() => window.hasShownExample)).toBeFalsy();
  }
});

test("the order, the sliders and the histogram are in view together at 1440 × 900", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  for (const part of [
    door(app),
    app.element.locator(".band").first(),
    app.field("Weight of asia"),
    app.element.locator(".histogram"),
  ])
    await expect(part).toBeInViewport({ ratio: 1 });
});

for (const question of new Set(EXAMPLES.map(({ question }) => question))) {
  test(`${question} Each view of each example has its own headline, and fits a phone`, async ({ app, page }) => {
    await page.setViewportSize({ width: 375, height: 740 });
    for (const { id } of EXAMPLES.filter((each) => each.question === question)) {
      await app.choose(id);
      expect(await app.text()).toBe(example(id));
      const headlines = [];
      for (const tab of await app.element.locator(".views .tab").all()) {
        await tab.click();
        await app.settled();
        headlines.push(await app.lead.innerText());
        expect(await app.element.locator(".view").innerText()).not.toContain("`");
        const sideways = await app.element
          .locator(".scroll")
          .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.ariaLabel));
        expect([id, await page.evaluate(() => document.documentElement.scrollWidth), sideways]).toEqual([id, 375, []]);
      }
      expect(headlines).toEqual([...new Set(headlines)]);
    }
  });
}

test("the questions stay through a control, fold away for the user's own text, and come back", async ({ app }) => {
  await app.button("Outage in eu").click();
  await expect(app.lead).toContainText("eu is down");
  await expect(door(app)).toBeVisible();
  await app.paste(TWO);
  await expect(door(app)).toBeHidden();
  await app.reload();
  await expect(door(app)).toBeHidden();
  await app.choose("burst");
  await expect(app.lead).toContainText("4 of 12 requests get no server");
  await app.chooseDraft((await app.drafts())[0]);
  expect(await app.text()).toBe(TWO);
});

test("an empty page has starters, each with the command that exports its kind", async ({ app, page }) => {
  await app.button("New").click();
  await expect(app.field("the export command for a Fleet")).toContainText("kubectl get fleets");
  expect(await violations(page)).toEqual([]);
  for (const kind of await app.element.locator(".starter h3").allInnerTexts()) {
    await app.button("New").click();
    await app.button(`Start with a ${kind}`).click();
    await expect(app.element.locator(".views .tab").first()).toBeVisible();
    expect(await app.text()).toContain(`kind: ${kind}\n`);
    await expect(app.findings).toHaveText("No findings");
  }
});

test("a finding stands beside the answer that it bears on, and no other", async ({ app }) => {
  await app.paste(documents(example("zero-weight"), deployment("web", 2)));
  await expect(app.related).toContainText(["Weight 0 is not a standby"]);
  await app.related.getByRole("button").click();
  await expect.poll(app.selection).toContain("0");
  await app.button("Placement").click();
  await expect(app.related).toHaveCount(0);
});

test("on a phone the answer comes first, and the YAML is one tap away", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await app.choose("zero-weight");
  await expect(app.editor).toBeHidden();
  expect((await app.lead.boundingBox()).y).toBeLessThan(240);
  await app.button("YAML").click();
  await expect(app.editor).toBeInViewport();
  await expect(app.findings).toBeInViewport();
  expect(await violations(page)).toEqual([]);
  await app.button("Answer").click();
  await app.related.getByRole("button").click();
  await expect(app.editor).toBeFocused();

  await app.choose("launch-day");
  const tops = await app.element.locator(".views .tab").evaluateAll((tabs) => tabs.map((tab) => tab.offsetTop));
  expect([tops.length > 5, new Set(tops).size]).toEqual([true, 1]);
  await app.choose("pending-replica");
  const verdict = app.rows("Nodes and rules").first().locator(".fail");
  await verdict.scrollIntoViewIfNeeded();
  await expect(verdict).toBeInViewport({ ratio: 1 });
});

test("the panes are resized by a drag or by the keys", async ({ app, page }) => {
  const [line, input] = [app.element.getByRole("separator"), app.element.locator(".input")];
  const width = async () => Math.round((await input.boundingBox()).width);
  await line.hover();
  await page.mouse.down();
  await page.mouse.move(700, 500, { steps: 3 });
  await page.mouse.up();
  await expect.poll(width).toBe(700);
  await line.press("ArrowLeft");
  await expect.poll(width).toBe(672);
  await line.dblclick();
  await expect.poll(width).toBe(476);
});

test("a direction mark in a name is spelt out on the page, and stays in the text", async ({ page, site }) => {
  const app = new Simulator(page);
  await page.goto(site.url);
  const text = policy("eu", 1).replace("clusterName: eu", 'clusterName: "e\u202eu"');
  await app.paste(text);
  await expect(app.lead).toHaveText("e\\u{202e}u serves every request.");
  expect(await app.element.locator(".answer").innerHTML()).not.toContain("\u202e");
  expect(await app.text()).toBe(text);
});
