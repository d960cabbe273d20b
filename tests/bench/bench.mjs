// Measures the built page in Chromium, and the CLI. It exits with 1 if a target is missed. docs/performance.md has the method.
import { chromium } from "@playwright/test";
import { buildSync } from "esbuild";
import { mkdirSync, writeFileSync } from "node:fs";
import { budgetedExport, changedApp, clusterExport, deployment, node, zoneSpread } from "../browser/cluster-inputs.mjs";
import {
  crowdedCluster,
  documents,
  example,
  fleetExport,
  policy,
  request,
  scaledFleet,
  scenario,
  times,
} from "../browser/inputs.mjs";
import { largeDay } from "../browser/launch-inputs.mjs";
import { chromiumOptions, root, serve, serveSite } from "../browser/server.mjs";
import {
  againstRapidyaml,
  largestExport,
  largestForecast,
  largestPlacement,
  largeUpgrade,
  launchWeek,
} from "./command-line.mjs";
import { largeSite, renderedEmbed } from "./rendered.mjs";
import { median, record, repeat, rows } from "./results.mjs";
import { firstVisit, serveCompressed } from "./slow-link.mjs";

const site = await serveSite();
const browser = await chromium.launch(chromiumOptions());

async function openPage() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(40_000);
  await page.goto(site.url);
  await page.locator(".cm-content").waitFor();
  await page.locator('.answer[aria-busy="false"] .lead').waitFor();
  await page.evaluate(() => {
    const element = document.querySelector("alloc-sim");
    // From an action to the `report` event, which follows the drawing.
    window.timed = (act) =>
      new Promise((resolve) => {
        const start = performance.now();
        element.addEventListener("report", () => resolve(performance.now() - start), { once: true });
        act(element);
      });
    window.longestTask = 0;
    new PerformanceObserver((list) =>
      list.getEntries().forEach(({ duration }) => (window.longestTask = Math.max(window.longestTask, duration))),
    ).observe({ type: "longtask" });
  });
  return page;
}

const settle = (page) => page.locator('.answer[aria-busy="false"]').waitFor();

async function setField(page, label, value) {
  await settle(page);
  return page
    .getByLabel(label, { exact: true })
    .evaluate(
      (input, value) =>
        window.timed(() =>
          Object.assign(input, { value }).dispatchEvent(new InputEvent("input", { bubbles: true, composed: true })),
        ),
      String(value),
    );
}

/** Opens texts as files, and times the answer. */
async function openFile(page, name, text) {
  mkdirSync(`${root}target/bench`, { recursive: true });
  writeFileSync(`${root}target/bench/${name}`, text);
  await page.evaluate(() => {
    const { shadowRoot } = document.querySelector("alloc-sim");
    window.opened = new Promise((resolve) =>
      shadowRoot.addEventListener("change", () => resolve(window.timed(() => {})), { once: true, capture: true }),
    );
  });
  await page.getByLabel("Open files").setInputFiles(`${root}target/bench/${name}`);
  return page.evaluate(() => window.opened);
}

/** The worker's time for each simulation, from the message that asks to the one that answers. */
const timeJobs = (page) =>
  page.workers()[0].evaluate(() => {
    const [post, receive] = [self.postMessage.bind(self), self.onmessage];
    let started;
    self.onmessage = (event) => {
      started = new TextDecoder().decode(event.data.request).includes('"Simulate"') ? performance.now() : undefined;
      receive(event);
    };
    self.postMessage = (message) => {
      post(message);
      if (message.reply && started) self.simulated = performance.now() - started;
    };
  });
const lastSimulation = (page) => page.workers()[0].evaluate(() => self.simulated);

/** The worker's median time to read and simulate a text. */
async function simulation(text) {
  const page = await openPage();
  await timeJobs(page);
  const query = { Simulate: { files: [1], scenario: null } };
  const request = { new: [[1, "input.yaml"]], keep: [], query, clock: Math.floor(Date.now() / 1000) };
  const job = [JSON.stringify(request), text];
  // Straight to the worker, as a new client: drawing would compete for a small machine's cores.
  const run = async (index) => {
    await page.waitForTimeout(300);
    await page.workers()[0].evaluate(
      ([client, job]) => {
        const [request, text] = job.map((each) => new TextEncoder().encode(each));
        self.onmessage({ data: { client, request, texts: [text] } });
      },
      [-1 - index, job],
    );
    return lastSimulation(page);
  };
  const milliseconds = median(await repeat(9, run));
  await page.close();
  return milliseconds;
}

async function routing(what, clusters, trials, target) {
  const policies = times(clusters, (index) => policy(`c${index}`, 1 + ((index * 37) % 100)));
  record(what, await simulation(documents(policies, scenario({ trials }))), "ms", target);
}

async function timelines() {
  const play = (bufferSize, perMinute, timeline, policies = []) =>
    simulation(
      documents(
        scaledFleet({ bufferSize }),
        policies,
        scenario({ timeline: { arrivals: [{ at: "0s", perMinute }], rollout: { at: "20m" }, ...timeline } }),
      ),
    );
  const regions = [policy("eu", 45), policy("us", 35), policy("asia", 20)];
  record("One hour with 1,500 servers and a rollout", await play(150, 135, { duration: "1h" }), "ms", 10);
  const day = await play(2000, 4400, { duration: "24h" }, regions);
  record("24 hours with 50,000 servers over three clusters", day, "ms", 500);
  record(
    "That against a tenth of the duration",
    day / (await play(2000, 4400, { duration: "144m" }, regions)),
    "×",
    12,
  );
}

/** From opening the tab to the table. */
async function planning(text) {
  const page = await openPage();
  page.setDefaultTimeout(120_000);
  await openFile(page, "launch.yaml", text);
  await settle(page);
  const start = performance.now();
  await page.getByRole("button", { name: "Plan", exact: true }).click();
  await page.locator(".plan-sheet").waitFor();
  const seconds = (performance.now() - start) / 1000;
  await page.close();
  return seconds;
}

async function launches() {
  const day = largeDay().whole();
  record("A launch day: three regions, two Fleets, 50,000 servers", await simulation(day), "ms", 300);
  record("Its plan", await planning(day), "s", 10);
  record("The plan of the launch-day example", await planning(example("launch-day")), "s");
}

/** From a key to the end of the frame that shows it, while answers and saves go on. */
async function typing() {
  const page = await openPage();
  await openFile(page, "export.yaml", `${fleetExport(440)}# `);
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await page.evaluate(() => {
    window.keys = [];
    const afterFrame = (then) => requestAnimationFrame(() => scheduler.postTask(then, { priority: "user-blocking" }));
    const time = (start) => afterFrame(() => window.keys.push(performance.now() - start));
    addEventListener("keydown", () => time(performance.now()), true);
  });
  await page.keyboard.type("1234567890".repeat(6), { delay: 120 });
  record("A key in a 1 MB file, to its frame", median(await page.evaluate(() => window.keys)), "ms", 16.7);
  await page.close();
}

async function replacing() {
  const run = async () => {
    const page = await openPage();
    const opened = openFile(page, "export.yaml", fleetExport(30_000));
    await page.getByText("Reading").waitFor();
    const milliseconds = await page.evaluate(
      (text) => window.timed((element) => (element.value = text)),
      example("weighted-split"),
    );
    await opened;
    await page.close();
    return milliseconds;
  };
  record("A 1 kB input in place of one that is being read", median(await repeat(5, run)), "ms", 1000);
}

async function jsYaml(text) {
  const page = await browser.newPage();
  const [{ text: script }] = buildSync({
    stdin: { contents: 'import { load } from "js-yaml"; window.load = load', resolveDir: root },
    bundle: true,
    write: false,
  }).outputFiles;
  await page.addScriptTag({ content: script });
  const milliseconds = await page.evaluate((text) => {
    const start = performance.now();
    window.load(text);
    return performance.now() - start;
  }, text);
  await page.close();
  return milliseconds;
}

async function largeExport(servers, isTarget) {
  const text = fleetExport(servers);
  const target = (value) => (isTarget ? value : undefined);
  const run = async () => {
    const page = await openPage();
    await timeJobs(page);
    const opened = await openFile(page, "export.yaml", text);
    const read = await lastSimulation(page);
    await settle(page);
    await openFile(page, "request.yaml", request);
    const whatIfs = await repeat(7, (step) => setField(page, "Replicas of default/arena", servers * 0.4 - step));
    const memory = await page.workers()[0].evaluate(() => self.wasmMemory.buffer.byteLength / 2 ** 20);
    const longestTask = await page.evaluate(() => window.longestTask);
    await page.close();
    return { opened, read, whatIf: median(whatIfs), memory, longestTask, reference: isTarget ? await jsYaml(text) : 0 };
  };
  const runs = await repeat(isTarget ? 5 : 1, run);
  const of = (key) => median(runs.map((each) => each[key]));
  const title = `${servers} GameServers (${Math.round(text.length / 1e6)} MB)`;
  record(`${title}: opened to answer`, of("opened"), "ms", target(2500));
  record(`${title}: wasm memory`, of("memory"), "MiB", target(96));
  record(`${title}: a what-if`, of("whatIf"), "ms", target(50));
  if (!isTarget) return;
  record(`${title}: read and simulated`, of("read"), "ms");
  record(`${title}: js-yaml's parse`, of("reference"), "ms");
  record(`${title}: against js-yaml`, of("read") / of("reference"), "×", 1.5);
  record(`${title}: longest task (0 is below 50)`, of("longestTask"), "ms", 100);
}

async function placement() {
  const page = await openPage();
  await openFile(page, "cluster.yaml", crowdedCluster({ nodes: 1000, pods: 5000, replicas: 100 }));
  // Each new small file beside the large one places all replicas again.
  const run = async (seed) => (await settle(page), openFile(page, `seed-${seed}.yaml`, scenario({ seed })));
  record("100 replicas on 1,000 Nodes with 5,000 Pods", median(await repeat(7, run)), "ms", 200);
  await page.close();
}

async function manyReplicas() {
  const page = await openPage();
  await timeJobs(page);
  const nodes = times(200, (index) => node(`n${index}`, `z${index % 3}`, 8));
  await openFile(page, "cluster.yaml", documents(nodes, deployment("web", 1000)));
  async function run(seed) {
    await settle(page);
    await page.waitForTimeout(300);
    await openFile(page, `seed-${seed}.yaml`, scenario({ seed }));
    return lastSimulation(page);
  }
  record("1,000 pods onto 200 Nodes, with update and losses", median(await repeat(9, run)), "ms", 30);
  await page.close();
}

async function exportInThePage() {
  const text = clusterExport({ nodes: 500, pods: 15_000, deployments: 1500 }).join("");
  async function run() {
    const page = await openPage();
    const opened = await openFile(page, "cluster.yaml", text);
    await page.locator(".zone").first().waitFor();
    await settle(page);
    // From the click until the picture, which follows the answer, shows the loss.
    const lost = await page.getByLabel("Take down zone west-a").evaluate(async (button) => {
      const start = performance.now();
      button.click();
      while (!button.getRootNode().querySelector(".zone.lost")) await new Promise(requestAnimationFrame);
      return performance.now() - start;
    });
    await page.close();
    return { opened, lost };
  }
  const runs = await repeat(3, run);
  const title = `500 Nodes, 15,000 Pods, 1,500 Deployments (${Math.round(text.length / 1e6)} MB)`;
  record(`${title}: opened to answer`, median(runs.map((each) => each.opened)), "ms", 8000);
  record(`${title}: a lost zone`, median(runs.map((each) => each.lost)), "ms", 1000);
}

async function changeToExport() {
  const page = await openPage();
  await timeJobs(page);
  await openFile(page, "cluster.yaml", clusterExport({ nodes: 500, pods: 15_000, deployments: 1500 }).join(""));
  async function run(index) {
    await settle(page);
    await page.waitForTimeout(1000);
    await openFile(page, "change.yaml", changedApp(1, `${400 + index}m`));
    await page.getByText("The update completes").first().waitFor();
    return lastSimulation(page);
  }
  record("One change to 500 Nodes and 15,000 Pods, after reading", median(await repeat(7, run)), "ms", 200);
  await page.close();
}

/** One pod at a time, under a zone spread. */
async function longUpdate() {
  const play = (nodes) => {
    const web = JSON.parse(deployment("web", 5 * nodes));
    web.spec.strategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
    web.spec.template.spec.topologySpreadConstraints = [zoneSpread("web")];
    const cluster = times(nodes, (index) => node(`n${index}`, `z${index % 3}`, 8));
    return simulation(documents(cluster, `${JSON.stringify(web)}\n`, scenario({ expect: [{ updateCompletes: {} }] })));
  };
  const [small, large] = [await play(100), await play(1000)];
  record("An update of 5,000 replicas on 1,000 Nodes", large, "ms");
  record("That against a tenth of both", large / small, "×", 15);
}

/** From a click on the plan's switch, with the export already read. */
async function upgrade() {
  const page = await openPage();
  await timeJobs(page);
  await openFile(page, "cluster.yaml", budgetedExport(30));
  await page.getByRole("button", { name: "Drain", exact: true }).click();
  async function run(index) {
    await settle(page);
    await page.waitForTimeout(300);
    const button = page.getByRole("button", {
      name: index % 2 ? "Upgrade, no surge" : "Upgrade, with surge",
      exact: true,
    });
    const answered = await button.evaluate((button) => window.timed(() => button.click()));
    await page.getByText("The upgrade of 30 nodes finishes").first().waitFor();
    return { answered, simulated: await lastSimulation(page) };
  }
  const runs = await repeat(9, run);
  const title = "An upgrade of 30 Nodes with 900 Pods";
  record(`${title}, after reading`, median(runs.map((each) => each.simulated)), "ms", 100);
  record(`${title}, from the click to the answer`, median(runs.map((each) => each.answered)), "ms");
  await page.close();
}

/** A documentation page of another origin, in a browser context that has nothing cached. */
async function embed() {
  const element = `<alloc-sim><pre>${example("weighted-split")}</pre></alloc-sim>`;
  const docs = await serve({
    pages: { "/index.html": `<!doctype html><script type="module" src="${site.url}embed.js"></script>${element}` },
  });
  const run = async () => {
    const page = await browser.newPage();
    await page.addInitScript(() => {
      window.tasks = [0];
      new PerformanceObserver((list) => window.tasks.push(...list.getEntries().map((task) => task.duration))).observe({
        type: "longtask",
      });
      window.answered = new Promise((resolve) => addEventListener("report", () => resolve(performance.now())));
    });
    await page.goto(docs.url);
    const answered = await page.evaluate(() => window.answered);
    await page.waitForTimeout(500);
    const longestTask = await page.evaluate(() => Math.max(...window.tasks));
    await page.close();
    return { answered, longestTask };
  };
  const runs = await repeat(7, run);
  record("An embed that is not rendered: navigation to answer", median(runs.map((each) => each.answered)), "ms");
  record(
    "An embed that is not rendered: longest task (0 is below 50)",
    median(runs.map((each) => each.longestTask)),
    "ms",
    50,
  );
  docs.close();
}

async function slowLink(encoding) {
  const host = await serveCompressed(`${root}dist`, encoding, 9);
  const runs = await repeat(7, () => firstVisit(browser, host.url));
  record(`At 9 Mbit/s with ${encoding}: the first paint`, median(runs.map((each) => each.painted)), "ms", 500);
  record(`At 9 Mbit/s with ${encoding}: the rendered answer`, median(runs.map((each) => each.shown)), "ms");
  record(
    `At 9 Mbit/s with ${encoding}: the simulator's first answer`,
    median(runs.map((each) => each.answered)),
    "ms",
    2000,
  );
  host.close();
}

const PARTS = {
  load: ["br", "gzip"].map((encoding) => () => slowLink(encoding)),
  embed: [embed, ...["weighted-split", "launch-day"].map((id) => () => renderedEmbed(browser, id))],
  render: [largeSite],
  routing: [
    () => routing("A Report for 30 clusters", 30, 10_000, 30),
    () => routing("1,000,000 orders of 10 clusters", 10, 1_000_000, 500),
  ],
  servers: [10_000, 1000, 50_000].map((servers) => () => largeExport(servers, servers === 10_000)),
  placement: [placement, manyReplicas, exportInThePage, changeToExport, longUpdate],
  drains: [upgrade, largeUpgrade],
  timeline: [timelines, launches, launchWeek, largestForecast],
  editing: [typing, replacing],
  cli: [againstRapidyaml, largestExport, largestPlacement],
};
const named = process.argv.slice(2);
for (const part of named.length ? named : Object.keys(PARTS)) for (const measure of PARTS[part]) await measure();

console.log(`Chromium ${browser.version()}`);
console.table(rows);
await browser.close();
site.close();
process.exitCode = rows.some((row) => row.met === false) ? 1 : 0;
