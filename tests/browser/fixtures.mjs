// What every browser test starts from. Each also checks that the page stayed quiet and asked for nothing but its own files.
import { test as base, expect } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { serve, serveSite } from "./server.mjs";

export { expect };

/** One <alloc-sim>, as a user meets it. */
export class Simulator {
  constructor(page, element = page.locator("alloc-sim")) {
    Object.assign(this, { page, element });
    this.lead = element.locator(".lead");
    this.editor = element.locator(".cm-content");
    this.findings = element.locator(".findings");
    this.notice = element.locator(".messages");
  }

  button = (name) => this.element.getByRole("button", { name, exact: true });
  field = (name) => this.element.getByLabel(name, { exact: true });
  rows = (table) => this.element.getByRole("group", { name: table, exact: true }).locator("tbody tr");
  text = () => this.element.evaluate((element) => element.value);
  selection = () => this.element.evaluate((element) => String(element.shadowRoot.getSelection()));
  settled = () => expect(this.element.locator(".answer")).toHaveAttribute("aria-busy", "false");
  expectText = (matcher) => expect.poll(this.text).toMatch(matcher);

  async paste(text) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settled();
  }

  async choose(example, view) {
    await this.field("Examples and drafts").selectOption(example);
    await this.settled();
    if (view) await this.button(view).click();
    await this.settled();
  }

  /** Types into a field that acts on Enter. */
  async enter(name, text) {
    await this.field(name).fill(text);
    await this.field(name).blur();
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFile(await download.path(), "utf8");
  }

  async link() {
    await this.button("Share").click();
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

  page: async ({ page }, use) => {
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
