// Safari's engine, as WebKitGTK has it. Playwright cannot drive a stock one, so this speaks WebDriver.
import { spawn } from "node:child_process";
import { expect, test as base } from "./fixtures.mjs";
import { example, TWO } from "./inputs.mjs";
import { element, pageWith } from "./rendering.mjs";
import { serve } from "./server.mjs";

const CONTROL = "\uE009";
const LIMA = JSON.stringify({
  apiVersion: "multicluster.agones.dev/v1",
  kind: "GameServerAllocationPolicy",
  metadata: { name: "lima" },
  spec: { priority: 1, weight: 1, connectionInfo: { clusterName: "lima", namespace: "a", secretName: "b" } },
});
const [down, up] = ["keyDown", "keyUp"].map((type) => (value) => ({ type, value }));

async function freeOrigin() {
  const { origin, close } = await serve({});
  close();
  return origin;
}

/** The first element in the page, and what a user can do to it. */
function sessionAt(send) {
  const run = (script, ...args) => send("execute/sync", { script: `return (${script})(...arguments)`, args });
  const find = (selector) =>
    run((selector) => document.querySelector("alloc-sim")?.shadowRoot?.querySelector(selector), selector);
  const act = async (selector, action, body) =>
    send(`element/${Object.values(await find(selector))[0]}/${action}`, body);
  const text = (selector) =>
    run(
      (selector) => document.querySelector("alloc-sim")?.shadowRoot?.querySelector(selector)?.textContent ?? "",
      selector,
    );
  const keys = (actions) => send("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  return {
    run,
    open: (url) => send("url", { url }),
    click: (selector) => act(selector, "click", {}),
    press: (...together) => keys([...together.map(down), ...together.toReversed().map(up)]),
    type: (text) => keys([...text].flatMap((key) => [down(key), up(key)])),
    expect: (selector) => expect.poll(() => text(selector), { timeout: 45_000 }),
  };
}

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  webkit: async ({}, use) => {
    const origin = await freeOrigin();
    const command = [
      "--auto-servernum",
      "--server-args=-screen 0 1400x1000x24",
      "WebKitWebDriver",
      `--port=${new URL(origin).port}`,
    ];
    const driver = spawn("xvfb-run", command, { detached: true, stdio: "ignore" });
    const post = async (path, body) => {
      const { value } = await (await fetch(`${origin}/${path}`, { method: "POST", body: JSON.stringify(body) })).json();
      if (value?.error) throw new Error(`${path}: ${value.error}: ${value.message}`);
      return value;
    };
    try {
      await expect
        .poll(() =>
          fetch(`${origin}/status`).then(
            ({ ok }) => ok,
            () => false,
          ),
        )
        .toBe(true);
      const { sessionId } = await post("session", { capabilities: {} });
      const send = (path, body) => post(`session/${sessionId}/${path}`, body);
      await send("window/rect", { width: 1400, height: 1000 });
      await use(sessionAt(send));
    } finally {
      process.kill(-driver.pid);
    }
  },
});

test.skip(process.platform !== "linux", "WebKitGTK's driver is for Linux.");

test("in WebKit, the page answers, takes typing and controls, and keeps its draft", async ({ site, webkit }) => {
  await webkit.open(site.url);
  await webkit.expect(".cm-content").toContain("GameServerAllocationPolicy");
  await webkit.click(".cm-line");
  await webkit.press(CONTROL, "a");
  await webkit.type(LIMA);
  await expect.poll(() => webkit.run(() => document.querySelector("alloc-sim").value)).toBe(LIMA);
  await webkit.expect(".lead").toContain("lima serves every request");
  await webkit.click('[aria-label="Outage in lima"]');
  await webkit.expect('.answer[aria-busy="false"] .lead').toContain("lima is down");
  await webkit.open(site.url);
  await webkit.expect(".lead").toContain("lima is down");
});

test("in WebKit, a rendered embed wakes on a click", async ({ rendered, webkit }) => {
  const url = rendered({ "index.html": pageWith(element(TWO)), "ramp.html": pageWith(element(example("ramp"))) });
  await webkit.open(url);
  await webkit.expect(".rendered .lead").toContain("paris serves 75%");
  expect(await webkit.run(() => performance.getEntriesByType("resource").some(({ name }) => /wasm/.test(name)))).toBe(
    false,
  );
  await webkit.click('[aria-label="Outage in paris"]');
  await webkit.expect(".lead").toContain("paris is down");
  await webkit.open(`${url}ramp.html`);
  await webkit.click(".plot-area");
  await webkit.expect(".moment h2").toMatch(/^At 1[45]m/);
});
