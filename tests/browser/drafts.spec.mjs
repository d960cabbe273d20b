// Drafts, and the files in them.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, Simulator, test } from "./fixtures.mjs";
import { fleetExport, frozen, policy, TWO } from "./inputs.mjs";

const MINE = policy("paris", 1);

test("a draft survives a reload, an example and a link", async ({ app, page }) => {
  const link = await app.link();
  await app.paste(MINE);
  await app.choose("outage");
  await app.reload();
  expect(await app.text()).toBe(MINE);

  await page.goto(link);
  await app.field("Weight of us").fill("75");
  await app.reload();
  await expect(app.lead).toContainText("50%");
  await app.chooseDraft("Policy paris");
  await expect.poll(app.text).toBe(MINE);
});

test("a large file, the theme and the baseline survive a reload", async ({ app }) => {
  const text = fleetExport(3000);
  await app.open({ "export.yaml": text });
  await app.button("Pin as baseline").click();
  await app.button("Switch between light and dark").click();
  await app.settled();
  await app.page.reload();
  await expect(app.button("Unpin baseline")).toBeVisible({ timeout: 60_000 });
  expect((await app.text()) === text).toBe(true);
  await expect(app.element).toHaveAttribute("theme", "dark");
});

test("drafts of format 1 move to IndexedDB whole", async ({ app, page }) => {
  const texts = JSON.parse(frozen("draft-v1.json")).files.map((file) => file.text);
  await page.evaluate(
    (draft) => Object.assign(localStorage, { "allocsim.draft.1": draft, "allocsim.latest": "allocsim.draft.1" }),
    frozen("draft-v1.json"),
  );
  await app.reload();
  expect(await page.evaluate(() => localStorage.getItem("allocsim.draft.1"))).toBe(null);
  await app.reload();
  expect(await app.text()).toBe(texts.join("\n---\n"));
  await expect.poll(app.drafts).toHaveLength(1);
});

test("a stored draft of format 2 opens", async ({ app, page }) => {
  const draft = JSON.parse(frozen("draft-v2.json"));
  await page.evaluate(async ({ record, texts }) => {
    const request = indexedDB.open("allocsim", 1);
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction(["drafts", "texts"], "readwrite");
    transaction.objectStore("drafts").put(JSON.stringify(record), record.id);
    for (const [key, text] of texts) transaction.objectStore("texts").put(new TextEncoder().encode(text), key);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, draft);
  await app.reload();
  await expect.poll(app.drafts).toEqual(["Launch"]);
  expect(await app.text()).toBe(`${draft.texts[0][1]}\n---\n# after\n`);
  await expect(app.button("Unpin baseline")).toBeVisible();
});

test("a draft is named after its content, and can be renamed, duplicated, deleted and restored", async ({ app }) => {
  await app.button("New").click();
  await expect(app.lead).toContainText("Paste your manifests");
  await app.paste(MINE);
  await app.button("Drafts").click();
  await app.field("Name of Policy paris").fill("Launch");
  await app.page.keyboard.press("Enter");
  await app.slowDoubleClick(app.button("Duplicate Launch"));
  await expect.poll(app.drafts).toEqual(["Copy of Launch", "Launch"]);
  await app.paste(TWO);
  await app.slowDoubleClick(app.button("Delete Copy of Launch"));
  await expect.poll(app.drafts).toEqual(["Launch"]);
  await app.button("Restore Copy of Launch").click();
  await expect.poll(app.text).toBe(TWO);
  await app.button("Delete Launch").click();
  await app.reload();
  await expect.poll(app.drafts).toEqual(["Copy of Launch"]);
  expect(await app.stored()).toBe(TWO);
});

test("no number of later drafts pushes one out", async ({ app }) => {
  await app.paste(MINE);
  for (let nudge = 0; nudge < 51; nudge++) {
    await app.choose("weighted-split");
    await app.field("Weight of us").press("ArrowRight");
  }
  await app.reload();
  await expect.poll(app.drafts).toHaveLength(52);
  await app.chooseDraft("Policy paris");
  await expect.poll(app.text).toBe(MINE);
});

test("two tabs on one draft keep both versions, and each reloads its own", async ({ app, context, site }) => {
  await app.paste(TWO);
  const other = new Simulator(await context.newPage());
  await other.page.goto(site.url);
  await expect(other.lead).toContainText("paris serves 75%");
  await app.paste(MINE);
  await other.button("Outage in paris").click();
  await expect(other.lead).toContainText("paris is down");
  await expect.poll(app.drafts).toHaveLength(2);
  await Promise.all([app.reload(), other.reload()]);
  expect(await app.text()).toBe(MINE);
  await expect(other.lead).toContainText("paris is down");
});

test("a list of drafts that cannot be read does not pass for their deletion", async ({ app, page }) => {
  await app.paste(MINE);
  await expect.poll(() => app.stored()).toBe(MINE);
  await page.evaluate(() => {
    IDBObjectStore.prototype.getAll = () => {
      window.wasListed = true;
      throw new DOMException("gone", "UnknownError");
    };
    new BroadcastChannel("allocsim.drafts").postMessage(null);
  });
  await page.waitForFunction(() => window.wasListed);
  expect(await app.drafts()).toEqual(["Policy paris"]);
  await expect(app.element.getByText("Another tab")).toHaveCount(0);
});

test("while a save fails, the page keeps saying so, and warns before it is left", async ({ app, page }) => {
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...values) {
      const request = put.apply(this, values);
      if (!window.hasRoom) request.addEventListener("success", () => this.transaction.abort(), { once: true });
      return request;
    };
  });
  const warning = app.element.getByRole("alert");
  const asksBeforeLeaving = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await app.paste(MINE);
  await expect(warning).toContainText("Not saved");
  expect(await app.download("Download this draft")).toContain(MINE);
  await app.choose("outage");
  await expect(warning).toContainText("Not saved");
  expect(await asksBeforeLeaving()).toBe(true);

  await page.evaluate(() => (window.hasRoom = true));
  await app.button("Save again").click();
  await expect(warning).toHaveCount(0);
  // The warning goes when the save starts, and the question only when it has ended.
  await app.settled();
  expect(await asksBeforeLeaving()).toBe(false);
  expect(await app.stored()).toBe(MINE);
});

test("with all storage blocked, drafts last for the visit", async ({ app, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
  });
  await app.reload();
  await app.paste(MINE);
  await expect(app.element.getByRole("alert")).toContainText("full or blocked");
  await app.button("Switch between light and dark").click();
  await app.choose("outage");
  await app.chooseDraft("Policy paris");
  await expect.poll(app.text).toBe(MINE);
});

test("a second file of one name is kept beside the first", async ({ app }) => {
  await app.open({ "policy.yaml": MINE });
  await app.open({ "policy.yaml": policy("ohio", 1) });
  await expect(app.files).toHaveText(["policy.yaml", "policy (2).yaml"]);
  await expect(app.notice).toContainText("both files are kept");
  await expect(app.lead).toContainText("50%");
});

test("a folder is opened or dropped, without what is hidden or no manifest", async ({ app, context, page }, info) => {
  const folder = info.outputPath("deploy");
  const files = {
    "eu/policy.yaml": MINE,
    "us/policy.yml": policy("ohio", 1),
    "README.md": "# Hi",
    ".git/a.json": "{}",
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    writeFileSync(`${folder}/${path}`, text);
  }
  const opened = ["deploy/eu/policy.yaml", "deploy/us/policy.yml"];
  await app.field("Open folder").setInputFiles(folder);
  await expect(app.files).toHaveText(opened);

  await app.choose("outage");
  const session = await context.newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  await expect(app.files).toHaveText(opened);
  await expect(app.lead).toContainText("50%");
});
