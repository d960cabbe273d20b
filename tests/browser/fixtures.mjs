// What every browser test starts from. Each also checks that the page stayed quiet and asked for nothing but its own files.
import { test as base, expect } from "@playwright/test";
import axe from "axe-core";
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { render, writeFiles } from "./rendering.mjs";
import { root, serve, serveSite } from "./server.mjs";

export { expect };

/** Each example's file name and title, with the question that it stands under. */
export const EXAMPLES = (await readFile(`${root}www/model/src/examples.rs`, "utf8"))
  .split("topic: ExampleTopic::")
  .flatMap((block) =>
    [...block.matchAll(/example!\("(.*?)", "(.*?)"/g)].map(([, id, title]) => ({
      id,
      title,
      question: block.match(/text: "(.*)"/)[1],
    })),
  );

/** One <alloc-sim>, as a user meets it. */
export class Simulator {
  constructor(page, element = page.locator("alloc-sim")) {
    Object.assign(this, { page, element });
    this.lead = element.locator(".lead");
    this.details = element.locator(".details");
    this.asSimulated = element.locator(".as-simulated");
    // It gets its label with its first file.
    this.editor = element.locator(".cm-content[aria-label]");
    this.findings = element.locator(".findings");
    this.notice = element.locator(".messages");
    this.files = element.locator(".file .tab");
    this.related = element.locator(".related .finding");
    this.whatIfs = element.locator(".what-ifs li .link");
    this.problem = element.locator(".problem");
  }

  button = (name) => this.element.getByRole("button", { name, exact: true });
  field = (name) => this.element.getByLabel(name, { exact: true });
  rows = (table) => this.element.getByRole("group", { name: table, exact: true }).locator("tbody tr");
  text = () => this.element.evaluate((element) => element.value);
  selection = () => this.element.evaluate((element) => String(element.shadowRoot.getSelection()));
  settled = () => expect(this.element.locator(".answer")).toHaveAttribute("aria-busy", "false");
  /** Until the live answer has taken the place of a rendered one. */
  awake = () => expect(this.element.locator(".rendered")).toHaveCount(0);
  expectText = (matcher) => expect.poll(this.text).toMatch(matcher);

  async paste(text, { wait = true } = {}) {
    const onAnswer = await this.element
      .locator('.pane-switch [aria-pressed="true"]', { hasText: "Answer" })
      .isVisible();
    if (onAnswer) await this.button("YAML").click();
    // `focus` and a made-up event would also reach an editor that no user can see yet.
    await this.editor.waitFor();
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    if (onAnswer) await this.button("Answer").click();
    if (wait) await this.settled();
  }

  async choose(example, view) {
    const { question, title } = EXAMPLES.find(({ id }) => id === example);
    if (!(await this.element.locator(".front-door").isVisible())) await this.tool("Examples");
    await this.element.locator(".question", { hasText: question }).click();
    await this.button(title).click();
    await this.settled();
    if (view) await this.button(view).click();
    await this.settled();
  }

  /** Types into a field, and leaves it. */
  async enter(name, text) {
    await this.field(name).fill(text);
    await this.field(name).blur();
    await this.settled();
  }

  /** Opens texts, by their names, with the button. */
  async open(files) {
    const picked = Object.entries(files).map(([name, text]) => ({ name, buffer: Buffer.from(text), mimeType: "" }));
    await this.field("Open files").setInputFiles(picked);
    await expect.poll(this.text).toContain(Object.values(files).at(-1));
    await this.settled();
  }

  /** A button of the header, which a phone keeps in a menu. */
  async tool(name) {
    if (await this.button("Menu").isVisible()) await this.button("Menu").click();
    await this.button(name).click();
  }

  /** What `look` finds with the list of drafts open. */
  async amongDrafts(look) {
    const isClosed = (await this.button("Drafts").getAttribute("aria-pressed")) === "false";
    if (isClosed) await this.tool("Drafts");
    const found = await look();
    if (isClosed) await this.tool("Drafts");
    return found;
  }

  drafts = () =>
    this.amongDrafts(() => this.element.locator(".drafts input").evaluateAll((all) => all.map(({ value }) => value)));

  async chooseDraft(name) {
    await this.amongDrafts(() => this.button(`Open ${name}`).click());
    await this.settled();
  }

  /** Once all is saved. */
  async reload() {
    await this.settled();
    await this.page.reload();
    await this.editor.waitFor();
    await this.settled();
  }

  /** Every text in IndexedDB. */
  stored = () =>
    this.page.evaluate(async () => {
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open("allocsim"));
      const texts = await result(database.transaction("texts").objectStore("texts").getAll());
      database.close();
      return texts.map((utf8) => new TextDecoder().decode(utf8)).join("\n");
    });

  /** Two clicks at one place, the second after the page has answered the first. */
  async slowDoubleClick(control) {
    await control.hover();
    for (const clickCount of [1, 2]) {
      await this.page.mouse.down({ clickCount });
      await this.page.mouse.up({ clickCount });
      await this.settled();
    }
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFile(await download.path(), "utf8");
  }

  async link() {
    if ((await this.button("Share").getAttribute("aria-pressed")) === "false") await this.tool("Share");
    return this.field("the link").textContent();
  }
}

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],

  /** A documentation site of another origin, with the policy that docs/embedding.md asks for. */
  docs: async ({ site }, use) => {
    const policy = `default-src 'none'; style-src 'self'; script-src 'self' ${site.origin} 'wasm-unsafe-eval'; connect-src 'self' ${site.origin}; worker-src blob: ${site.origin}; img-src data:; frame-src ${site.origin}`;
    const docs = await serve({ headers: { "content-security-policy": policy } });
    docs.publish = (body, script = `<script type="module" src="${site.url}embed.js"></script>`) => {
      docs.pages["/index.html"] =
        `<!doctype html><html lang="en"><title>Docs</title><link rel="icon" href="data:,">${script}<main><h1>Docs</h1>${body}</main>`;
      return docs.url;
    };
    await use(docs);
    docs.close();
  },

  /** Renders a site of these files, serves it under a path with a strict policy, and gives its address. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  rendered: async ({}, use, info) => {
    const folder = info.outputPath("site");
    const headers = {
      "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:",
    };
    const host = await serve({ folder, prefix: "/docs/", headers });
    await use((files, env) => {
      writeFiles(folder, files);
      const { status, stderr } = render(folder, { env });
      expect(status, stderr).toBe(0);
      return host.url;
    });
    host.close();
  },

  /** Whether the user has left "More detail" open on an earlier visit. */
  prefersDetail: [true, { option: true }],

  page: async ({ page, site, prefersDetail }, use) => {
    const prefer = (origin) => location.origin === origin && localStorage.setItem("allocsim.detail", "yes");
    if (prefersDetail) await page.context().addInitScript(prefer, site.origin);
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
    page.on(
      "request",
      (request) => /^(http:\/\/127\.0\.0\.1:|blob:|data:|file:)/.test(request.url()) || problems.push(request.url()),
    );
    await use(page);
    expect(problems).toEqual([]);
  },

  /** The full page, open on its first example. */
  app: async ({ page, site }, use) => {
    const app = new Simulator(page);
    await page.goto(site.url);
    await expect(app.lead).toContainText("eu serves 75%");
    await app.editor.waitFor();
    await use(app);
  },
});

/** Keeps the wasm from arriving until the function that this gives is called. */
export async function holdWasm(page) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  return release;
}

/** The address of each file that is asked for from now on. */
export function requestsOf(page) {
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  return urls;
}

/** Adds up the gzipped sizes of the files that are asked for. The browser does not keep every body, so each is fetched again. */
export function weigh(context) {
  const urls = requestsOf(context);
  const size = async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length;
  const fetched = () => [...new Set(urls)].filter((url) => url.startsWith("http"));
  return async () => (await Promise.all(fetched().map(size))).reduce((sum, size) => sum + size);
}

export async function violations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
