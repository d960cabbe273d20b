// The first steps in building any random running cluster.
import { HOSTNAME, ZONE, object } from "../objects.mjs";
import { cpuOf } from "./live.mjs";
import { DEDICATED, POOLS } from "./random-workload.mjs";

export function randomNodes(seed, { pick, some, maybe }, fewest = 2) {
  const zones = pick(1, 2, 2, 3, 3);
  return some(fewest, 6, (at) => {
    const name = `s${seed}-n${at + 1}`;
    const labels = { [HOSTNAME]: name, [ZONE]: "abc"[at % zones], pool: pick(POOLS[0], ...POOLS) };
    const allocatable = { cpu: "16", memory: "16Gi", pods: "110" };
    const status = { allocatable, capacity: allocatable, conditions: [{ type: "Ready", status: "True" }] };
    return object(
      "v1",
      "Node",
      { name, labels },
      { spec: { taints: maybe(at ? 0.14 : 0, () => [DEDICATED]) }, status },
    );
  });
}

export const namespaced = ({ namespace }, apiVersion, kind, name, spec) =>
  object(apiVersion, kind, { name, namespace }, { spec });

export async function applyAll(cluster, manifests) {
  if (!manifests.length) return;
  const { refused, stderr } = await cluster.apply(manifests);
  if (refused.length) throw new Error(`The cluster could not be built: ${stderr}`);
}

/** The millicores that a node may have left, for clusters from full to roomy. */
const SPARE = [
  [0, 0, 100, 250],
  [0, 100, 250, 500],
  [0, 250, 500, 1000],
  [250, 500, 1000, 2000],
  [2000, 4000],
];

/** The pods were placed with room to spare. Shrinking the nodes around them makes it tight with none left Pending. */
export async function tighten(cluster, { dice, nodes }, pods, spare = dice.pick(...SPARE)) {
  for (const node of nodes) {
    const { name } = node.metadata;
    const cpu = `${Math.max(250, cpuOf(pods.filter(({ spec }) => spec.nodeName === name)) + dice.pick(...spare))}m`;
    await cluster.patch(node, { status: { allocatable: { cpu }, capacity: { cpu } } }, "/status");
    if (dice.chance(0.07)) await cluster.cordon(name);
  }
}
