// Builds a site from a recipe as docs/recipes.md prints it, and checks it as its readers meet it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test as base, expect, Simulator } from "../browser/fixtures.mjs";
import { writeFiles } from "../browser/rendering.mjs";
import { root, serve } from "../browser/server.mjs";
import { installPackage } from "../module/support.mjs";

export { expect };

/** Where `./dev sites` installs the generators. */
export const GENERATORS = `${root}.tools/sites`;
/** For a site that is not at its host's root. */
export const PATH = "/handbook/";

const GUIDE = readFileSync(`${root}docs/recipes.md`, "utf8");
const RELEASED = readFileSync(new URL("released.md", import.meta.url), "utf8");
const env = {
  ...process.env,
  PATH: `${GENERATORS}/python/bin${delimiter}${process.env.PATH}`,
  // `npx` must find what is installed, and Docusaurus must not look for a newer release of itself.
  npm_config_offline: "true",
  NO_UPDATE_NOTIFIER: "1",
};

/** The code blocks of a section. Each follows its file's name, or `Build:` or `Preview:`. */
export function recipe(title, guide = GUIDE) {
  const section = guide.split(/^## /m).find((text) => text.startsWith(`${title}\n`));
  const blocks = [...section.matchAll(/^`?(\S+?)`?:\n\n(`{3,})\w*\n([^]*?)^\2$/gm)];
  const { Build, Preview, ...files } = Object.fromEntries(blocks.map(([, name, , code]) => [name, code]));
  return { files, build: Build?.trim(), preview: Preview?.trim() };
}

/** The files of a recipe in `released.md`, for the allocsim that is hosted at `url`. */
export const released = (title, url) => recipe(title, RELEASED.replaceAll("https://example.com/allocsim/", url)).files;

const ROUTING = recipe("What an author writes").files["routing.md"];

export const policy = (name) => `apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata: {name: ${name}}
spec: {priority: 1, weight: 1, connectionInfo: {clusterName: ${name}, namespace: games}}
`;

/** What HTML, Markdown or a template might take for its own. */
export const AWKWARD = `# <b>Bold</b> &amp; "quoted", *starred* {{ .Values.region }} {% raw %} </pre>
apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy

metadata:
  name: &name us


  annotations: {note: "a < b && {{ c }} – ü"}
spec:
    priority: 1

    weight: 1
    connectionInfo: {<<: {namespace: games}, clusterName: *name}
`;

const fence = (attributes, yaml) => `\`\`\`allocsim${attributes && ` {${attributes}}`}\n${yaml}\`\`\`\n`;

/** A page without an embed, the manual's page, and one that tries the fence. `link` gives a page's address. */
export const pages = ({ base, content, assets, home = "index", link = (name) => `${name}.md` }) => ({
  [`${content}/${home}.md`]: `# Home\n\n[To routing](${link("routing")})\n`,
  [`${content}/routing.md`]: `${ROUTING}\n[To more](${link("more")})\n`,
  [`${content}/more.md`]: [
    "# More\n",
    fence("", AWKWARD),
    fence('figure="order" readonly="true" views="routing, failover"', policy("asia")),
    fence('expect-error="syntax"', "kind: [\n"),
    fence(`src="${base}africa.yaml"`, ""),
    "```yaml\nordinary: block\n```\n",
  ].join("\n"),
  [`${assets}/africa.yaml`]: policy("africa"),
});

/** A project that has the packed tarball installed. */
class Project {
  folder = installPackage();
  #stops = [];

  write(files) {
    writeFiles(this.folder, files);
  }

  /** Gives it the generators that come from npm. */
  linkGenerators() {
    for (const folder of ["node_modules", "node_modules/.bin"])
      for (const name of readdirSync(join(GENERATORS, folder)).filter((name) => !name.startsWith(".")))
        symlinkSync(join(GENERATORS, folder, name), join(this.folder, folder, name));
  }

  run(commands) {
    const options = { cwd: this.folder, env, encoding: "utf8", timeout: base.info().timeout };
    const { status, stdout, stderr } = spawnSync("sh", ["-ec", commands], options);
    expect(status, `${commands}\n${stdout}${stderr}`).toBe(0);
  }

  /** Runs a recipe's commands, which end in `allocsim render`. Gives the folder that they name. */
  build(commands, base = "/") {
    this.run(base === "/" ? commands : `${commands} --base ${base}`);
    return commands.match(/allocsim render (\S+)$/)[1];
  }

  /** Serves one of its folders as a static host would. */
  async host(folder, base = "/") {
    const server = await serve({ folder: join(this.folder, folder), prefix: base, pages: { "/favicon.ico": " " } });
    this.#stops.push(server.close);
    return server.url;
  }

  /** Starts a generator's own server, with the command that `commandFor` gives for a port. */
  async start(commandFor, base = "/") {
    const free = await serve({});
    free.close();
    const command = commandFor(new URL(free.origin).port);
    const server = spawn("sh", ["-c", `${command} 2>&1`], { cwd: this.folder, env, detached: true });
    const closed = once(server, "close");
    let output = "";
    server.stdout.on("data", (text) => (output += text));
    this.#stops.push(() => {
      if (server.exitCode === null) process.kill(-server.pid);
      return closed;
    });
    const url = free.origin + base;
    const state = async () => {
      if (server.exitCode !== null) throw new Error(`${command}\n${output}`);
      const response = await fetch(url, { headers: { accept: "text/html" } }).catch(() => undefined);
      return response?.ok ? "up" : output;
    };
    await expect.poll(state, { timeout: 180_000 }).toBe("up");
    return url;
  }

  async stop() {
    for (const stop of this.#stops) await stop();
  }
}

/** Someone who visits the site, and what their browser does meanwhile. */
class Reader {
  complaints = [];
  wasm = [];
  loads = 0;

  constructor(page) {
    this.page = page;
    page.on("domcontentloaded", () => this.loads++);
    page.context().on("request", (request) => request.url().endsWith(".wasm") && this.wasm.push(request.url()));
    page.on("console", (message) => {
      const { url } = message.location();
      if (/error|warning/.test(message.type()) && !url.endsWith("/favicon.ico"))
        this.complaints.push(`${message.text()} ${url}`);
    });
  }

  embed = (index = 0) => new Simulator(this.page, this.page.locator("alloc-sim").nth(index));

  /** It waits until the page has asked for all that it wants untouched. */
  async open(url) {
    Object.assign(this, { wasm: [], loads: 0 });
    await this.page.goto(url, { waitUntil: "networkidle" });
  }

  async follow(name) {
    await this.page.getByRole("link", { name: `To ${name}` }).click();
    await expect(this.page.getByRole("heading", { level: 1, name })).toBeVisible();
    // A pointer that is left over a control would wake its embed.
    await this.page.mouse.move(0, 0);
  }

  expectAnswer = (cluster, index) => expect(this.embed(index).lead).toHaveText(`${cluster} serves every request.`);

  /** The answer on show is the one from the build, and has its styles. */
  async expectAsleep(cluster) {
    await this.expectAnswer(cluster);
    await expect(this.embed().element.locator(".rendered")).toHaveCSS("print-color-adjust", "exact");
    expect(this.wasm).toEqual([]);
  }

  async expectClickCounts(cluster) {
    await this.expectAnswer(cluster);
    await this.embed().button(`Outage in ${cluster}`).click();
    await expect(this.embed().lead).toContainText(`${cluster} is down`);
  }

  /** The embeds of `more.md` have the author's text and attributes. */
  async expectMore() {
    await expect(this.page.locator("alloc-sim")).toHaveCount(4);
    const [awkward, figure, broken, file] = [0, 1, 2, 3].map(this.embed);
    for (const [{ element }, text] of [
      [figure, "asia serves every request."],
      [broken, "syntax"],
      [file, "africa serves every request."],
    ]) {
      await element.evaluate((element) => element.scrollIntoView());
      await expect(element.locator(".root")).toContainText(text);
    }
    await expect(figure.element).toHaveAttribute("views", "routing, failover");
    await expect(figure.element).toHaveAttribute("readonly");
    await expect(figure.button("Outage in asia")).toHaveCount(0);
    await expect(this.page.locator("pre", { hasText: "ordinary: block" })).toBeVisible();
    await awkward.element.evaluate((element) => element.scrollIntoView());
    await this.expectAnswer("us");
    expect(await awkward.text()).toBe(AWKWARD);
  }

  async expectRenderedPage(url) {
    const { page } = this;
    const scriptless = new Reader(await page.context().browser().newPage({ javaScriptEnabled: false }));
    await scriptless.open(url);
    await scriptless.expectAsleep("eu");
    await scriptless.page.close();

    await this.open(url);
    await this.expectAsleep("eu");
    await this.expectClickCounts("eu");
    expect(this.wasm).toHaveLength(1);
  }

  /** Goes through the site of `pages`. With `hasRouter`, no link may load a page anew. */
  async expectRenderedSite(home, { hasRouter }) {
    await this.open(home);
    await this.follow("routing");
    await this.expectAsleep("eu");
    const routing = this.page.url();
    await this.expectClickCounts("eu");
    expect(this.loads).toBe(hasRouter ? 1 : 2);

    await this.expectRenderedPage(routing);

    await this.open(routing);
    await this.follow("more");
    await this.expectMore();
    await this.expectAsleep("us");
    await this.page.goBack();
    await this.expectAsleep("eu");
    await this.page.goForward();
    await this.expectAsleep("us");
    await this.expectClickCounts("us");
    if (hasRouter) expect(this.loads).toBe(1);

    await this.open(this.page.url());
    await this.expectMore();
    await this.expectAsleep("us");
  }

  /** The same site where nothing is rendered, as on a dev server. */
  async expectLiveSite(home) {
    // A dev server may hold a request open, so the network is never idle.
    await this.page.goto(home);
    await this.follow("routing");
    await this.expectClickCounts("eu");
    await this.follow("more");
    await this.expectMore();
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  project: async ({}, use) => {
    const project = new Project();
    await use(project);
    await project.stop();
  },

  /** It comes after `project`, so that its page has closed before the servers stop. */
  // eslint-disable-next-line no-unused-vars
  reader: async ({ page, project }, use) => {
    const reader = new Reader(page);
    await use(reader);
    await page.close();
    expect(reader.complaints).toEqual([]);
  },
});
