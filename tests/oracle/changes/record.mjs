// Records what real controllers make of a random change to a random running cluster, as one conformance case a seed.
// Usage: ./dev oracle changes [RUNS] [FIRST SEED]. CLUSTERS says how many run at once; each takes about 600 MB.
import { dump } from "js-yaml";
import { seededDice } from "../dice.mjs";
import { recordSeeds } from "../recordings.mjs";
import { outcome } from "./outcome.mjs";
import { randomChange } from "./random-change.mjs";
import { LASTING, buildWorld } from "./random-world.mjs";
import { loseNodes, settle } from "../running/settle.mjs";

const [runs = 320, firstSeed = 1] = process.argv.slice(2).map(Number);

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

await recordSeeds("changes", { runs, firstSeed, lasting: LASTING, record });
