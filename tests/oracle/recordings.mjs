// Keeps each real run as a file, so that a replay needs no control plane. Each `sort` of run has its folder.
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { RECORDINGS } from "./allocsim.mjs";
import { startCluster } from "./running/cluster.mjs";

const folderOf = (sort) => `${RECORDINGS}/${sort}`;
const fileOf = (sort, seed) => `${folderOf(sort)}/${seed}.json`;

export function recordedSeeds(sort) {
  const files = existsSync(folderOf(sort)) ? readdirSync(folderOf(sort)).filter((file) => file.endsWith(".json")) : [];
  return files.map((file) => parseInt(file)).sort((one, other) => one - other);
}

/** No pod of `kube-system` runs on the stand-in nodes, and the export does have every Pod. */
export function readRecording(sort, seed) {
  const recorded = JSON.parse(readFileSync(fileOf(sort, seed), "utf8"));
  return { ...recorded, scenario: { ...recorded.scenario, allow: ["pods-not-exported"] } };
}

/** Records the seeds that have no file yet, and ends the process. All clusters get the `lasting` objects. */
export async function recordSeeds(sort, { runs, firstSeed, lasting, record }) {
  const all = Array.from({ length: runs }, (_, at) => firstSeed + at);
  const seeds = all.filter((seed) => !existsSync(fileOf(sort, seed)));
  const failed = [];

  async function work() {
    const cluster = await startCluster();
    await Promise.all(lasting.map(cluster.create));
    while (seeds.length) {
      const [seed, start] = [seeds.shift(), Date.now()];
      const [namespace, file] = [`shop-${seed}`, fileOf(sort, seed)];
      try {
        const recorded = await record(cluster, seed, namespace);
        // A replay may run meanwhile, and must not find half a file.
        writeFileSync(`${file}.part`, `${JSON.stringify(recorded)}\n`);
        renameSync(`${file}.part`, file);
        const seconds = Math.round((Date.now() - start) / 1000);
        console.log(`${seed} (${seconds} s): ${recorded.note.replace(/ \(recorded.*/, "")}`);
      } catch (error) {
        failed.push(seed);
        console.error(`${seed} is not recorded: ${error.stack}`);
      }
      await cluster.clear(namespace);
    }
  }

  mkdirSync(folderOf(sort), { recursive: true });
  await Promise.all(Array.from({ length: Math.min(seeds.length, process.env.CLUSTERS ?? 1) }, work));
  if (failed.length) console.error(`Not recorded: ${failed.join(", ")}.`);
  process.exit(failed.length ? 1 : 0);
}
