// Records what real controllers make of a random change to a random running cluster, as one conformance case a seed.
// Usage: ./dev oracle changes [RUNS] [FIRST SEED]. CLUSTERS says how many run at once; each takes about 600 MB.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dump } from "js-yaml";
import { RECORDINGS } from "../allocsim.mjs";
import { seededDice } from "../dice.mjs";
import { startCluster } from "./cluster.mjs";
import { outcome } from "./outcome.mjs";
import { randomChange } from "./random-change.mjs";
import { LASTING, buildWorld } from "./random-world.mjs";
import { loseNodes, settle } from "./settle.mjs";

const [runs = 320, firstSeed = 1] = process.argv.slice(2).map(Number);
const fileOf = (seed) => `${RECORDINGS}/${seed}.json`;
const seeds = Array.from({ length: runs }, (_, at) => firstSeed + at).filter((seed) => !existsSync(fileOf(seed)));

async function record(cluster, seed, namespace) {
  const dice = seededDice(seed);
  const world = await buildWorld(cluster, seed, namespace, dice);
  const exported = await cluster.exportAll();
  const { words, manifests, lost, nodeNames } = randomChange(world, cluster.lostNodes);
  if (lost) await loseNodes(cluster, nodeNames);
  const refused = lost ? [] : (await cluster.apply(manifests)).refused;
  const after = await settle(cluster);
  const real = outcome({ before: world.objects, after, manifests, refused, lost, lostNodes: cluster.lostNodes });

  // Going through JSON drops what is undefined.
  const documents = manifests.map((manifest) => dump(JSON.parse(JSON.stringify(manifest))));
  documents.splice(dice.below(documents.length + 1), 0, exported);
  const past = world.past.length ? ` Before: ${world.past.join("; ")}.` : "";
  const refusal = refused.map(({ metadata }) => `${metadata.name} is refused; `).join("");
  return {
    id: `oracle-changes-${seed}`,
    note: `${words}.${past} After: ${refusal}${real.words} (recorded from Kubernetes ${cluster.version.slice(1)})`,
    input: documents.join("---\n"),
    scenario: real.scenario,
    expect: real.expect,
  };
}

const failed = [];

async function recordSeeds() {
  const cluster = await startCluster();
  await Promise.all(LASTING.map(cluster.create));
  while (seeds.length) {
    const [seed, start] = [seeds.shift(), Date.now()];
    const namespace = `shop-${seed}`;
    try {
      const recorded = await record(cluster, seed, namespace);
      // A replay may run meanwhile, and must not find half a file.
      writeFileSync(`${fileOf(seed)}.part`, `${JSON.stringify(recorded)}\n`);
      renameSync(`${fileOf(seed)}.part`, fileOf(seed));
      console.log(
        `${seed} (${Math.round((Date.now() - start) / 1000)} s): ${recorded.note.replace(/ \(recorded.*/, "")}`,
      );
    } catch (error) {
      failed.push(seed);
      console.error(`${seed} is not recorded: ${error.stack}`);
    }
    await cluster.clear(namespace);
    cluster.lostNodes.clear();
  }
}

mkdirSync(RECORDINGS, { recursive: true });
await Promise.all(Array.from({ length: Math.min(seeds.length, process.env.CLUSTERS ?? 1) }, recordSeeds));
if (failed.length) console.error(`Not recorded: ${failed.join(", ")}.`);
process.exit(failed.length ? 1 : 0);
