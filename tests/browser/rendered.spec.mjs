// What a reader gets of a rendered embed without touching it.
import { EXAMPLES, expect, requestsOf, Simulator, test, violations, weigh } from "./fixtures.mjs";
import { example, policy, TWO } from "./inputs.mjs";
import { element, pageWith, watchShifts } from "./rendering.mjs";

const [LIGHT, DARK] = ["rgb(255, 255, 255)", "rgb(21, 23, 28)"];
const single = (text, attributes) => ({ "index.html": pageWith(element(text, attributes)) });

/** Each element with its text, its state and its attributes, but for those that only the HTML needs. */
function outline(app) {
  const skipped = ["value", "selected", "autocomplete", "aria-busy"];
  const describe = (node) => {
    const attributes = [...node.attributes].filter(({ name }) => !skipped.includes(name));
    const texts = [...node.childNodes].filter((child) => child instanceof Text && !node.matches("textarea"));
    const meaning = ({ name, value }) => (["href", "open"].includes(name) ? node[name] : value);
    const written = attributes.map((attribute) => `${attribute.name}=${meaning(attribute)}`).sort();
    return [
      node.parentNode.nodeName,
      node.nodeName,
      node.value,
      ...written,
      texts.map(({ data }) => data).join(""),
    ].join(" ");
  };
  return [...app.querySelectorAll("*")].map(describe);
}

async function expectSameAwake(embed) {
  const app = embed.element.locator(".app");
  const [tree, { height }] = [await app.evaluate(outline), await embed.element.boundingBox()];
  await embed.button("YAML").focus();
  await embed.awake();
  expect(await app.evaluate(outline)).toEqual(tree);
  expect((await embed.element.boundingBox()).height).toBe(height);
}

for (const question of new Set(EXAMPLES.map(({ question }) => question))) {
  test(`${question} Each example costs at most 60 kB, and is the same once awake`, async ({
    context,
    page,
    rendered,
  }) => {
    const ids = EXAMPLES.filter((each) => each.question === question).map(({ id }) => id);
    const url = rendered(Object.fromEntries(ids.map((id) => [`${id}.html`, pageWith(element(example(id)))])));
    await watchShifts(page);
    for (const id of ids) {
      const total = weigh(context);
      await page.goto(`${url}${id}.html`, { waitUntil: "networkidle" });
      expect(await total(), id).toBeLessThanOrEqual(60_000);
      await expectSameAwake(new Simulator(page));
      expect(await page.evaluate(() => window.shift), id).toBeLessThanOrEqual(0.01);
    }
  });
}

test("every attribute is honoured as the live element honours it", async ({ page, rendered }) => {
  const launch = (attributes) => `<alloc-sim src="launch.yaml" ${attributes}></alloc-sim>`;
  const cases = [
    [launch('view="failover" readonly'), /With eu lost/],
    [launch('views="fleet, routing" theme="dark" height="300"'), /The autoscaler asks for/],
    [element(example("ramp"), 'figure="buffer"'), /With these sizes/],
    [element(example("guard"), 'scenario="eu down"'), /eu is down/],
    [element(example("two-fleets"), 'view="servers"'), /./],
    [element(example("one-per-zone"), 'view="placement" height="20em"'), /replicas/],
    [element(TWO, 'baseline="lima.yaml" view="compare"'), /^Better in Routing/],
    [`<alloc-sim value="${policy("oslo", 1)}"><pre>${TWO}</pre></alloc-sim>`, /oslo serves/],
    [`<p>${element(TWO)}</p>`, /paris serves/],
  ];
  const files = { "launch.yaml": example("launch-day"), "lima.yaml": policy("lima", 1) };
  await page.goto(rendered({ ...files, "index.html": pageWith(cases.map(([html]) => html).join("")) }));
  for (const [index, [, lead]] of cases.entries()) {
    const embed = new Simulator(page, page.locator("alloc-sim").nth(index));
    await expect(embed.element.locator(".rendered .lead")).toContainText(lead);
    await expectSameAwake(embed);
  }
});

test("users' text stays text", async ({ page, rendered }) => {
  const name = "</template></textarea><img src=x>&amp;\u202eü";
  const text = `\n# ${name}\n${policy("eu", 1, 1, JSON.stringify(name))}`;
  await page.goto(rendered({ "a.yaml": text, "index.html": pageWith('<alloc-sim src="a.yaml" editor></alloc-sim>') }));
  const embed = new Simulator(page);
  await expect(embed.element.locator(".rendered .lead")).toContainText(name.replace("\u202e", "\\u{202e}"));
  await expect(embed.field("Manifests, as plain text")).toHaveValue(text);
  await expect(page.locator("img")).toHaveCount(0);
});

test("without scripts it is there, light and dark, at its height, and whole in print", async ({
  browser,
  rendered,
}) => {
  const body = [element(TWO), element(TWO, 'theme="light" height="300"'), `<div class="night">${element(TWO)}</div>`];
  const url = rendered({
    "index.html": pageWith(body.join(""), '<link rel="stylesheet" href="host.css">'),
    "host.css": ".night { color-scheme: dark }",
  });
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(url);
  await expect(page.locator(".lead:visible")).toHaveText(Array(3).fill(/paris serves 75%/));
  await page.getByText("Its YAML").last().click();
  await expect(page.locator("pre").last()).toBeVisible();
  await page.getByText("Its YAML").last().click();
  const backgrounds = () =>
    page.locator(".app").evaluateAll((all) => all.map((app) => getComputedStyle(app).backgroundColor));
  expect(await backgrounds()).toEqual([LIGHT, LIGHT, DARK]);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await backgrounds()).toEqual([DARK, LIGHT, DARK]);
  const height = async (index) => (await page.locator("alloc-sim").nth(index).boundingBox()).height;
  expect(await height(1)).toBe(300);
  await page.emulateMedia({ media: "print" });
  expect(await height(1)).toBe(await height(0));
});

test("reading it, and a change of theme or height, fetch no simulator", async ({ page, rendered }) => {
  const requests = requestsOf(page);
  await page.goto(rendered(single(TWO)));
  const embed = new Simulator(page);
  await embed.lead.click();
  await embed.element.getByText("assumptions").click();
  await embed.element.evaluate((element) => {
    element.setAttribute("theme", "dark");
    element.setAttribute("height", "300");
    // As a framework does when it hydrates, and when it moves things.
    element.replaceChildren(element.firstChild.cloneNode(true));
    element.parentNode.append(element);
  });
  await expect(embed.element.locator(".app")).toHaveCSS("background-color", DARK);
  expect((await embed.element.boundingBox()).height).toBe(300);
  expect(await violations(page)).toEqual([]);
  expect(await embed.text()).toBe(TWO);
  expect(requests.join()).not.toMatch(/live|wasm/);
});

test("its links lead to a full page and to the codes, in a site that has only what render copied", async ({
  page,
  rendered,
}) => {
  await page.goto(rendered(single(example("zero-weight"))));
  const embed = new Simulator(page);
  const follow = async (link) => (await Promise.all([page.waitForEvent("popup"), link.click()]))[0];
  const codes = await follow(embed.element.locator('a[href*="#zero-weight"]').first());
  await expect(codes.getByRole("heading", { name: "zero-weight" })).toBeInViewport();
  const full = new Simulator(await follow(embed.element.getByRole("link", { name: "Open in full page" })));
  await expect(full.lead).toHaveText(await embed.lead.textContent());
  await expect(full.editor).toBeVisible();
  await expect(full.element.getByRole("link", { name: "Manual" })).toHaveCount(0);
});

test("after a router has brought in the next page, its answer is there with no simulator", async ({
  page,
  rendered,
}) => {
  const script = '<script type="module" src="allocsim/embed.js"></script>';
  const url = rendered({ "index.html": pageWith("", script), "next.html": pageWith(element(TWO), script) });
  const routers = [
    (html) =>
      document
        .querySelector("main")
        .replaceWith(new DOMParser().parseFromString(html, "text/html").querySelector("main")),
    (html) => (document.querySelector("main").innerHTML = html.replace(/.*<main>|<template.*<\/template>/g, "")),
  ];
  for (const router of routers) {
    const requests = requestsOf(page);
    await page.goto(url);
    await page.evaluate(() => history.pushState(null, "", "next.html"));
    await page.evaluate(router, await (await fetch(`${url}next.html`)).text());
    const embed = new Simulator(page);
    await expect(embed.element.locator(".rendered .lead")).toContainText("paris serves 75%");
    expect(requests.join()).not.toMatch(/live|wasm/);
    await embed.button("Outage in paris").click();
    await expect(embed.lead).toContainText("paris is down");
  }
});

test("a script that runs before the page is parsed keeps the answer", async ({ page, rendered }) => {
  const head = '<script type="module" async src="allocsim/embed.js"></script><script src="slow.js"></script>';
  const url = rendered({ "index.html": pageWith(element(TWO), head) });
  await page.route("**/slow.js", async (route) => {
    await page.waitForFunction(() => customElements.get("alloc-sim"), null, { polling: 20 });
    await route.fulfill({ contentType: "text/javascript", body: "" });
  });
  await page.goto(url);
  await expect(page.locator(".holder[data-theme] .rendered .lead")).toContainText("paris serves 75%");
});
