// The time and the peak memory of `allocsim report`.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { budgetedExport, clusterExport, deployment, node } from "../browser/cluster-inputs.mjs";
import { documents, scenario, times } from "../browser/inputs.mjs";
import { largeDay, launch } from "../browser/launch-inputs.mjs";
import { root } from "../browser/server.mjs";
import { median, record } from "./results.mjs";

const INPUT = `${root}target/bench/large.yaml`;

/** Gives the seconds. */
async function measure(title, pieces, targets = {}, { csv, exit = 0 } = {}) {
  mkdirSync(`${root}target/bench`, { recursive: true });
  await writeFile(INPUT, pieces);
  const command = ["-f", "%e %M", `${root}target/release/allocsim`, "report", INPUT];
  if (csv) {
    command.push(`${root}target/bench/forecast.csv`);
    await writeFile(command.at(-1), csv);
  }
  const runs = times(3, () => {
    const { status, stderr } = spawnSync("/usr/bin/time", command, { encoding: "utf8" });
    if (status !== exit) throw new Error(`allocsim failed: ${stderr}`);
    return stderr.trim().split("\n").at(-1).split(" ").map(Number);
  });
  const what = `CLI, ${title} (${Math.round((statSync(INPUT).size + (csv?.length ?? 0)) / 1e6)} MB)`;
  const seconds = median(runs.map(([seconds]) => seconds));
  record(what, seconds, "s", targets.seconds);
  record(`${what}: memory`, median(runs.map(([, kibibytes]) => kibibytes / 1024)), "MiB", targets.mebibytes);
  return seconds;
}

const RAPIDYAML = `
import ryml, sys, time
text = open(sys.argv[1], "rb").read()
start = time.perf_counter()
ryml.parse_in_arena(text)
print(time.perf_counter() - start)`;

/** allocsim's time is that of the whole command, and rapidyaml's that of its parse alone. */
export async function againstRapidyaml() {
  const text = clusterExport({ nodes: 500, pods: 15_000, deployments: 1500 });
  const own = await measure("500 Nodes, 15,000 Pods, 1,500 Deployments", text);
  const parse = () => Number(execFileSync(`${root}.tools/peers/bin/python`, ["-c", RAPIDYAML, INPUT]));
  const peer = median(times(3, parse));
  record("rapidyaml's parse of it", peer, "s");
  record("The first against that", own / peer, "×", 1.5);
}

const LARGEST = { seconds: 15, mebibytes: 1536 };

export const largestExport = () =>
  measure(
    "5,000 Nodes, 150,000 Pods, 2,000 Deployments",
    clusterExport({ nodes: 5000, pods: 150_000, deployments: 2000 }),
    LARGEST,
  );

export const largestPlacement = () =>
  measure(
    "150,000 new pods onto 5,000 Nodes",
    documents(
      times(5000, (index) => node(`n${index}`, `z${index % 3}`, 32)),
      times(2000, (index) => deployment(`app-${index}`, 75)),
    ),
    LARGEST,
  );

/** The expectation makes sure that it is played to its end. */
export async function largeUpgrade() {
  const upgrade = scenario({ nodes: { upgrade: { maxSurge: 1 } }, expect: [{ drainCompletes: {} }] });
  const play = (nodes, targets) =>
    measure(`an upgrade of ${nodes} Nodes with ${30 * nodes} Pods`, documents(budgetedExport(nodes), upgrade), targets);
  const [small, large] = [await play(100), await play(1000, { seconds: 10, mebibytes: 512 })];
  record("That against a tenth of both", large / small, "×", 15);
}

/** Its Fleets play 37 times as many seconds as the day's. */
export async function launchWeek() {
  const regions = times(16, (index) => `r${index}`);
  const week = launch({ regions, players: 50_000, minutes: 7 * 1440, bufferSize: 400 });
  const day = await measure("that launch day", largeDay().whole());
  record("That against the day", (await measure("7 days, 16 clusters, 32 loads", week.whole())) / day, "×", 37);
}

export async function largestForecast() {
  const { manifests, whatIfs, csv } = launch({
    regions: ["eu"],
    players: 900,
    minutes: 999_999,
    step: 1,
    bufferSize: 90,
  });
  const input = documents(manifests, whatIfs({ duration: "1h" }));
  await measure("a forecast of a million rows", input, { seconds: 2 }, { csv });
  await measure("one of two million, refused", input, { seconds: 1 }, { csv: csv + csv, exit: 1 });
}
