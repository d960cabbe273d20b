import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { deflateSync, inflateSync } from "node:zlib";
import { expect, Simulator, test, violations } from "./fixtures.mjs";
import { documents, example, frozen, policy, scenario, secret, TWO } from "./inputs.mjs";
import { root } from "./server.mjs";

const MINE = policy("paris", 1);
const CREDENTIALS = readFileSync(`${root}tests/faults/credentials.yaml`, "utf8");

/** All that the link in a text holds. */
const unpacked = (text) => String(inflateSync(Buffer.from(text.match(/#v1=([\w-]+)/)[1], "base64url")));

/** In a profile of its own, which shares no storage with the sender's. */
async function openElsewhere(browser, link) {
  const colleague = new Simulator(await (await browser.newContext()).newPage());
  await colleague.page.goto(link);
  await colleague.lead.waitFor();
  return colleague;
}

test("a link holds text, Scenario and view, and of a Secret only its name", async ({ app, browser }) => {
  await app.choose("guard", "Failover");
  await app.paste(documents(await app.text(), secret.replace("client", "eu-client")));
  await app.button("eu down").click();
  const link = await app.link();
  await expect(app.field("What is left out")).toHaveText("SecretstringDataCommentsall of them");

  const colleague = await openElsewhere(browser, link);
  await expect(colleague.button("Failover")).toHaveAttribute("aria-pressed", "true");
  await expect(colleague.button("eu down")).toHaveAttribute("aria-pressed", "true");
  await expect(colleague.notice).toContainText("only the fields that allocsim reads");
  await expect(colleague.lead).toHaveText(await app.lead.textContent());
  expect(await colleague.text()).toBe(await app.field("What is sent").textContent());
  expect(await colleague.text()).toMatch(/kind: Secret[^]*name: eu-client/);
  expect(await colleague.text()).not.toMatch(/hunter2|#/);
});

test("no link, file, snippet or export has a value that allocsim does not read", async ({ app, browser, page }) => {
  await app.paste(CREDENTIALS);
  await app.button("Pin as baseline").click();
  await app.paste(CREDENTIALS.replace("LEAK_fleetenv", "LEAK_rotated"));
  const link = await app.link();
  await expect(app.field("What is left out")).toContainText("Deploymentannotations, args, env, imagePullSecrets");
  expect(await violations(page)).toEqual([]);
  const sent = [
    unpacked(link),
    await app.field("What is sent").textContent(),
    await app.download("Download as a file"),
  ];
  await app.button("Embed").click();
  sent.push(await app.field("the element snippet").textContent());
  sent.push(unpacked(await app.field("the iframe snippet").textContent()));
  await app.button("Export").click();
  sent.push(await app.download("Download Markdown"), await app.download("Download the Report as JSON"));
  for (const text of sent) {
    expect(text).toContain("arena");
    expect(text).not.toContain("LEAK");
  }

  const colleague = await openElsewhere(browser, link);
  await expect(colleague.lead).toHaveText(await app.lead.textContent());
  for (const side of [app, colleague]) await side.button("Compare").click();
  await expect(app.lead).toContainText("env[0].value");
  await expect(colleague.lead).toHaveText(await app.lead.textContent());
});

test("the exported Report has the keys of an allocated server's annotations, without their values", async ({ app }) => {
  await app.paste(example("burst").replace("name: rooms-a", "$&\n  annotations: {token: LEAK_annotation}"));
  await app.button("Export").click();
  const { allocations } = JSON.parse(await app.download("Download the Report as JSON"));
  expect(allocations[0].after["rooms-a"].annotations.token).toBe("…");
});

test("the full text is sent on request, without a Secret's values, and only that once", async ({ app, browser }) => {
  await app.paste(`# Mine\n${CREDENTIALS.replace("apiVersion: v1\ndata:\n  p:", "# old key: LEAK_secret_old\n$&")}`);
  const choose = async () => {
    await app.button("The full text").click();
    await expect(app.field("What is sent")).toContainText("LEAK_env");
  };
  await app.link();
  await choose();
  await expect(app.element.locator(".panel")).toContainText("This sends any credential");
  const colleague = await openElsewhere(browser, await app.link());
  await expect(colleague.notice).toContainText("The data of 3 Secrets was left out of this link");
  await expect(colleague.lead).toHaveText(await app.lead.textContent());
  for (const text of [await colleague.text(), await app.download("Download as a file")]) {
    expect(text).toMatch(/^# Mine[^]*LEAK_env/);
    expect(text).not.toMatch(/LEAK_(secret|stringdata|lastapplied_secret|helm|pull)/);
  }

  for (const leave of [() => app.button("Close").click(), () => app.button("Embed").click(), () => app.reload()]) {
    await leave();
    expect(unpacked(await app.link())).not.toContain("LEAK");
    await expect(app.button("What the answer needs")).toHaveAttribute("aria-pressed", "true");
    await choose();
  }
});

test("a reloaded draft has lost only a Secret's values", async ({ app }) => {
  const annotated = secret.replace("name: client", "name: client\n  annotations: {owner: ops}");
  const text = documents(
    `# Needs a kind: Secret with this data: see the wiki\n${MINE}`,
    `${annotated}# Rotated in May\n`,
  );
  await app.paste(text);
  await expect(app.notice).toContainText("left out of this saved draft");
  await app.reload();
  await expect(app.notice).toContainText("left out of this saved draft");
  expect(await app.text()).toBe(text.replaceAll("hunter2", '["left out by allocsim"]'));
  expect(await app.stored()).not.toContain("hunter2");
});

test("too much for a link is offered as a file, which opens on the same screen", async ({ app }) => {
  const text = `${TWO}# ${randomBytes(40_000).toString("hex")}\n`;
  await app.paste(documents(text, secret));
  await app.button("Failover").click();
  await app.link();
  await app.button("The full text").click();
  await expect(app.element.getByText("too much for a link")).toBeVisible();
  const file = await app.download("Download as a file");
  expect(file).toContain(text);
  expect(file).not.toContain("hunter2");

  await app.choose("outage");
  await app.field("Open files").setInputFiles({ name: "allocsim.yaml", buffer: Buffer.from(file), mimeType: "" });
  await expect(app.notice).toContainText("left out of this file");
  await expect(app.button("Failover")).toHaveAttribute("aria-pressed", "true");
});

test("a link and an export carry the comparison and the what-ifs", async ({ app, browser }) => {
  await app.button("Pin as baseline").click();
  await app.button("Outage in eu").click();
  await expect(app.whatIfs).toHaveCount(1);
  expect(await app.download("SVG of: Order of attempts")).toContain("clusters.eu.availability");
  await app.button("Compare").click();
  await expect(app.details).toContainText("outcomes change");
  const colleague = await openElsewhere(browser, await app.link());
  await expect(colleague.lead).toHaveText(await app.lead.textContent());
  await app.button("Export").click();
  expect(await app.download("Download Markdown")).toMatch(/With the what-ifs[^]*Compared with the baseline[^]*75%/);
});

test("what is made of broken YAML says so", async ({ app }) => {
  await app.paste(TWO);
  await app.paste(`${TWO}  [`);
  await app.button("Share").click();
  await expect(app.element.locator(".panel")).toContainText("The YAML is broken");
  expect(await app.download("Download as a file")).toContain("The YAML is broken");
  expect(await app.download("SVG of: Order of attempts")).toContain("last good answer");
  await app.button("Export").click();
  expect(await app.download("Download Markdown")).toMatch(/last good answer[^]*paris serves 75%/);
});

test("a damaged, oversized or newer link gets a message and harms nothing", async ({ app, page, site }) => {
  const link = await app.link();
  await app.paste(MINE);
  const bomb = deflateSync(Buffer.alloc(20e6, " ")).toString("base64url");
  for (const [address, message] of [
    [link.slice(0, -20), "damaged"],
    [`${site.url}#v1=${bomb}`, "more than a link may"],
    [`${site.url}#v2=AA`, "newer"],
  ]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(app.notice).toContainText(message);
    await expect.poll(app.text).toBe(MINE);
  }
});

test("the first version's link still opens", async ({ app, page, site }) => {
  const texts = JSON.parse(frozen("draft-v1.json")).files.map((file) => file.text);
  await page.goto(`${site.url}#${frozen("link-v1.txt")}`);
  await expect.poll(app.text).toBe(texts.join("\n---\n"));
});

test("exports: Markdown, JSON with whole 64-bit numbers, and SVG", async ({ app, context, page }) => {
  await app.paste(policy("paris", "9223372036854775807"));
  await app.button("Export").click();
  expect(await app.download("Download Markdown")).toContain("**✓ paris serves every request.**");
  expect(await app.download("Download the Report as JSON")).toContain('"weight": 9223372036854775807');
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.button("Copy as Markdown").click();
  await expect(app.notice).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("### Routing in default");

  const picture = await context.newPage();
  for (const [example, chart, text] of [
    ["outage", "Order of attempts", "Tried first"],
    ["outage", "Chance of each position", "100%"],
    ["outage", "Share of requests", "simulated"],
    ["surge", "A rush of requests", "runs out"],
    ["burst", "Servers on their nodes", "rooms-a"],
    ["widening-merge", "Where each rule comes from", "pool=db"],
    ["pending-replica", "The cluster", "Pending"],
  ]) {
    await page.bringToFront();
    await app.choose(example);
    await picture.goto(`data:image/svg+xml,${encodeURIComponent(await app.download(`SVG of: ${chart}`))}`);
    await expect(picture.locator("svg:root")).toContainText(text);
  }
});

test("names that hold markup come out as text", async ({ app, page }) => {
  const name = "<img src=x onerror=alert(1)> **b** [a](b)\u001b[31m";
  await app.paste(
    documents(
      policy("a", 1, 1, JSON.stringify(name)),
      policy("b", 1, 1, "__proto__"),
      scenario({ clusters: { "<script>": {} } }),
    ),
  );
  await expect(app.asSimulated).toContainText("<img src=x onerror=alert(1)> **b**");
  await expect(app.findings).toContainText("<script>");
  await expect(app.element.locator("img:not(.cm-widgetBuffer), script")).toHaveCount(0);
  const svg = await app.download("SVG of: Order of attempts");
  expect(
    await page.evaluate(
      (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("img, parsererror").length,
      svg,
    ),
  ).toBe(0);
  await app.button("Export").click();
  expect(await app.download("Download Markdown")).not.toMatch(/[^\\]<img|\*\*b\*\*|\p{Cc}\[31m/u);
  expect(Object.keys(JSON.parse(await app.download("Download the Report as JSON")).routing[0].clusters)).toEqual([
    name,
    "__proto__",
  ]);
});

test("allocsim.html works from disk, offline", async ({ context, page }) => {
  const [app, requests] = [new Simulator(page), []];
  await context.setOffline(true);
  page.on("request", (request) => requests.push(request.url()));
  const address = pathToFileURL(`${root}dist/allocsim.html`).href;
  await page.goto(address);
  await app.paste(policy("paris", 0));
  await expect(app.lead).toHaveText("No request is served; paris is never tried.");
  const [reference] = await Promise.all([page.waitForEvent("popup"), app.findings.getByRole("link").click()]);
  await expect(reference.locator(":target")).toHaveText("zero-weight");
  await expect(reference.locator("main")).toHaveCSS("padding-left", "40px");
  await app.button("Share").click();
  await expect(app.button("Download as a file")).toBeVisible();
  await expect(app.element.locator(".panel")).not.toContainText("file://");
  expect(requests.filter((url) => !/^(blob|data):/.test(url))).toEqual([address]);
});
