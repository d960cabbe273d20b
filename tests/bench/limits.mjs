// Tries each limit just below and just above, in the CLI and in the page, under a cap on time and memory.
// It takes words that the names of the limits to try must hold, and exits with 1 if any verdict is wrong.
import { chromium } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { chromiumOptions, root, serveSite } from "../browser/server.mjs";
import { LIMITS } from "./limit-cases.mjs";

const SECONDS = 180;
const MEBIBYTES = 4096;
const FILE = `${root}target/bench/limit.yaml`;

function onCommandLine() {
  const capped = `ulimit -v ${MEBIBYTES * 1024}; exec /usr/bin/time -qf %M timeout ${SECONDS} "$0" report "$1"`;
  const options = { encoding: "utf8", maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync("sh", ["-c", capped, `${root}target/release/allocsim`, FILE], options);
  if (status > 1) throw new Error(`exit status ${status}: ${stderr}`);
  return { isPast: stdout.includes("error[limit]"), mebibytes: Number(stderr) / 1024 };
}

async function inPage() {
  const page = await browser.newPage();
  try {
    page.setDefaultTimeout(SECONDS * 1000);
    await page.goto(site.url);
    // The editor comes once the example has its live answer, whose Report must not be taken for the file's.
    await page.locator(".cm-content").waitFor();
    await page.locator('.answer[aria-busy="false"] .lead').waitFor();
    await page.evaluate(() =>
      addEventListener("report", ({ detail }) => {
        window.isPast = detail.diagnostics.some(({ code }) => code === "limit");
      }),
    );
    await page.getByLabel("Open files").setInputFiles(FILE);
    const verdict = await page.waitForFunction(() => {
      const notice = document.querySelector("alloc-sim").shadowRoot.querySelector(".messages")?.textContent;
      return notice?.includes("past the limit") ? { isPast: true } : "isPast" in window && { isPast: window.isPast };
    });
    const bytes = await page.workers()[0].evaluate(() => self.wasmMemory.buffer.byteLength);
    return { ...(await verdict.jsonValue()), mebibytes: bytes / 2 ** 20 };
  } finally {
    await page.close();
  }
}

async function attempt(run, isMeantToBePast) {
  const start = performance.now();
  try {
    const { isPast, mebibytes } = await run();
    if (isPast !== isMeantToBePast) throw new Error(isPast ? "it is refused" : "it is not refused");
    if (mebibytes > MEBIBYTES) throw new Error(`it takes ${mebibytes} MiB`);
    return `${((performance.now() - start) / 1000).toFixed(1)} s, ${Math.round(mebibytes)} MiB`;
  } catch (error) {
    process.exitCode = 1;
    return `FAILED: ${error.message.split("\n")[0]}`;
  }
}

const site = await serveSite();
const browser = await chromium.launch(chromiumOptions());
mkdirSync(`${root}target/bench`, { recursive: true });
const wanted = process.argv.slice(2).join(" ");
for (const [name, limit] of Object.entries(LIMITS).filter(([name]) => name.includes(wanted))) {
  for (const side of ["below", "above"]) {
    await writeFile(FILE, limit.text(limit[side]));
    const cli = limit.only === "page" ? "-" : await attempt(onCommandLine, side === "above");
    const page = limit.only === "cli" ? "-" : await attempt(inPage, side === "above");
    console.log(`${name}, ${side}`.padEnd(46), `CLI ${cli}`.padEnd(26), `page ${page}`);
  }
}
rmSync(FILE);
await browser.close();
site.close();
