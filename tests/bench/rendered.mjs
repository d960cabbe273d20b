// A rendered embed as a reader meets it, and `allocsim render` on a large site.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { example, times } from "../browser/inputs.mjs";
import { element, pageWith, RENDER, writeFiles } from "../browser/rendering.mjs";
import { root } from "../browser/server.mjs";
import { median, record, repeat } from "./results.mjs";
import { serveCompressed, visit } from "./slow-link.mjs";

const folder = `${root}target/bench/site`;

/** Gives the seconds and the peak memory in MiB. */
function renderAfresh(files) {
  rmSync(folder, { recursive: true, force: true });
  writeFiles(folder, files);
  const command = ["-f", "%e %M", process.execPath, RENDER, "render", folder];
  const { status, stderr } = spawnSync("/usr/bin/time", command, { encoding: "utf8" });
  if (status !== 0) throw new Error(`allocsim render failed: ${stderr}`);
  const [seconds, kibibytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { seconds, memory: kibibytes / 1024 };
}

/** From the pointer's arrival on a control until the live answer has taken over. */
async function wake(page) {
  const control = page.getByRole("slider").first();
  await control.scrollIntoViewIfNeeded();
  await control.evaluate((slider) => {
    const rendered = slider.closest(".rendered");
    window.woken = new Promise((resolve) => {
      const hovered = ({ timeStamp }) => {
        const check = () => rendered.isConnected || resolve(performance.now() - timeStamp);
        new MutationObserver(check).observe(rendered.parentNode, { childList: true });
      };
      slider.addEventListener("pointermove", hovered, { once: true });
    });
  });
  await control.hover();
  return page.evaluate(() => window.woken);
}

export async function renderedEmbed(browser, id) {
  renderAfresh({ "index.html": pageWith(element(example(id))) });
  for (const [megabits, target] of [
    [1.6, 1000],
    [9, 400],
  ]) {
    const host = await serveCompressed(folder, "gzip", megabits);
    const runs = await repeat(7, async () => {
      const page = await visit(browser, host.url);
      const shown = await page.evaluate(() => window.shown);
      await page.waitForLoadState("networkidle");
      const bytes = await page.evaluate(() =>
        performance.getEntries().reduce((sum, each) => sum + (each.encodedBodySize ?? 0), 0),
      );
      const woken = megabits === 9 ? await wake(page) : undefined;
      await page.waitForTimeout(200);
      const shift = await page.evaluate(() => window.shift);
      await page.close();
      return { shown, bytes, woken, shift };
    });
    host.close();
    const all = (key) => runs.map((each) => each[key]);
    record(`Rendered ${id}: its answer at ${megabits} Mbit/s`, median(all("shown")), "ms", target);
    if (megabits !== 9) continue;
    record(`Rendered ${id}: fetched before a touch, gzipped`, Math.max(...all("bytes")) / 1000, "kB", 60);
    record(`Rendered ${id}: hover to a working control at 9 Mbit/s`, median(all("woken")), "ms", 2500);
    record(`Rendered ${id}: layout shift, the worst run`, Math.max(...all("shift")), "", 0.01);
  }
}

/** Pages of 30 kB. Every tenth has one of the examples, each time with a comment of its own. */
function siteOf(pages) {
  const ids = readdirSync(`${root}www/examples`).map((name) => name.replace(".yaml", ""));
  const prose = '<p>Some <a href="#a">prose</a> about <code>fleets</code>, as manuals have.</p>\n'.repeat(380);
  const embed = (index) => element(`# ${index}\n${example(ids[(index / 10) % ids.length])}`);
  const page = (index) => [`${index % 100}/${index}/index.html`, pageWith(prose + (index % 10 ? "" : embed(index)))];
  return Object.fromEntries(times(pages, page));
}

export function largeSite() {
  const [half, whole] = [5000, 10_000].map((pages) => renderAfresh(siteOf(pages)));
  record("Rendering 10,000 pages with 1,000 embeds", whole.seconds, "s", 120);
  record("Its memory", whole.memory, "MiB");
  record("That against a site of half the size", whole.memory / half.memory, "×", 1.15);
}
