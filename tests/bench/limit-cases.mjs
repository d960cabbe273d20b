// For each limit of docs/input.md that fails an input: a size that is within it, one that is past it, and the input.
import { budget, deployment, node } from "../browser/cluster-inputs.mjs";
import { documents, FLEET, policy, scaledFleet, scenario, times } from "../browser/inputs.mjs";

const object = (apiVersion, kind, metadata, rest) => `${JSON.stringify({ apiVersion, kind, metadata, ...rest })}\n`;
const request = (spec = {}) => object("allocation.agones.dev/v1", "GameServerAllocation", {}, { spec });
const routed = (policySelector = {}) => request({ multiClusterSetting: { enabled: true, policySelector } });
const policies = (count) => times(count, (at) => policy(`c${at}`, 1 + at));
const nodes = (count) => times(count, (at) => node(`n${at}`, `z${at % 3}`, 32));
const named = (name, spec) => object("allocsim/v1", "Scenario", { name }, { spec });
const fleets = (count) => times(count, (at) => FLEET.replace("name: duel", `name: f${at}`));
const timeline = (more) => scenario({ timeline: { arrivals: [{ at: "0s", perMinute: 60 }], ...more } });
const loaded = (loads) =>
  documents(
    FLEET,
    object("allocation.agones.dev/v1", "GameServerAllocation", { name: "join" }, { spec: {} }),
    scenario({ timeline: { duration: "5m", loads: loads.map((load) => ({ request: "join", ...load })) } }),
  );
function forecast(rows, columns) {
  const header = times(columns, (at) => `c${at}`);
  const csv = [header, ...times(rows, (at) => [1_800_000_000 + 60 * at, ...times(columns - 1, () => 5)])].join("\n");
  const load = { csv: { file: "f", column: "c1", unit: "perMinute" } };
  return documents(object("allocsim/v1", "Forecast", { name: "f" }, { csv }), loaded([load]));
}
const limitRange = (at, max) =>
  object("v1", "LimitRange", { name: `l${at}` }, { spec: { limits: [{ type: "Pod", max }] } });

const POD = { spec: { containers: [{ name: "game", image: "game" }] } };
const servers = (count) =>
  times(count, (at) =>
    object(
      "agones.dev/v1",
      "GameServer",
      { name: `s${at}` },
      { spec: { template: POD }, status: { state: "Ready", nodeName: `n${at % 50}` } },
    ),
  );

/** Filled up to the byte with a comment. */
function ofSize(bytes) {
  const one = object("v1", "ConfigMap", { name: "NAME" }, { data: { a: "x".repeat(100_000) } });
  const pieces = times(Math.floor(bytes / (one.length + 20)), (at) => `${one.replace("NAME", `c${at}`)}---\n`);
  return [...pieces, "#".repeat(bytes - pieces.reduce((sum, piece) => sum + piece.length, 0))];
}

/** Scenarios that differ in their seed, and so are each simulated. */
const repeated = (count, spec) => times(count, (at) => named(`s${at}`, { seed: at, ...spec }));

const exactly = (limit, text) => ({ below: limit, above: limit + 1, text });
const between = (below, above, text) => ({ below, above, text });

export const LIMITS = {
  "Input, in the page": { ...exactly(128 * 2 ** 20, ofSize), only: "page" },
  "Input, on the command line": { ...exactly(2 ** 30, ofSize), only: "cli" },
  "Objects, as empty as can be": between(500_000, 40_000_000, (count) => [
    `{"apiVersion": "v1", "kind": "AList", "items": [${"{},".repeat(count - 1)}{}]}`,
  ]),
  "Objects, as Nodes": exactly(500_000, (count) =>
    documents(times(count, (at) => object("v1", "Node", { name: `n${at}` }))),
  ),
  Nesting: exactly(200, (depth) => `{apiVersion: v1, kind: A, a: ${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`),
  "Values made by aliases": exactly(
    1000,
    (uses) => `apiVersion: v1\nkind: A\na: &a [${"0,".repeat(999)}]\nb: [${"*a,".repeat(uses)}]`,
  ),
  "Values in one object": between(
    3_999_990,
    4_000_010,
    (count) => `apiVersion: v1\nkind: A\na: [${"0,".repeat(count)}]`,
  ),
  "Second parses": between(
    2000,
    2400,
    (count) => `apiVersion: v1\nkind: A\n${times(count, (at) => `a${at}: [-f, -]\n`).join("")}`,
  ),

  "Clusters in one routing": exactly(256, (count) => documents(policies(count))),
  "Clusters × positions": exactly(4, (count) =>
    documents(
      policies(256),
      times(count, () => routed()),
    ),
  ),
  "Requests × policies": exactly(200, (count) =>
    documents(
      policies(1000),
      times(count, () => routed({ matchLabels: { a: "b" } })),
    ),
  ),
  trials: exactly(10_000_000, (trials) => documents(policies(30), scenario({ trials }))),
  surge: exactly(1_000_000, (surge) =>
    documents(policies(30), scenario({ surge, clusters: { c29: { capacity: 9 } } })),
  ),

  requests: exactly(100_000, (requests) => documents(servers(1000), request(), scenario({ requests }))),
  batchSize: exactly(100, (batchSize) =>
    documents(servers(1000), request(), scenario({ batchSize, requests: 100_000 })),
  ),
  "Clauses × servers": between(400, 460, (count) =>
    documents(
      servers(10_000),
      times(count, () => request()),
    ),
  ),
  "Values in allocations": exactly(20, (count) =>
    documents(
      times(count, () => request()),
      scenario({ requests: 100_000 }),
    ),
  ),

  "A timeline's length": exactly(7 * 86_400, (seconds) =>
    documents(scaledFleet({ bufferSize: 90 }), timeline({ duration: `${seconds}s`, random: true })),
  ),
  "A load's requests": exactly(100_000, (perMinute) =>
    documents(FLEET, timeline({ duration: "1000m", arrivals: [{ at: "0s", perMinute }] })),
  ),
  "A timeline's replicas": exactly(100_000, (count) => documents(FLEET.replace("40", count), timeline({}))),
  "A timeline's lists": exactly(20_000, (count) =>
    documents(
      FLEET,
      timeline({ duration: "6h", arrivals: times(count, (at) => ({ at: `${at}s`, perMinute: at % 99 })) }),
    ),
  ),
  "A timeline's loads": exactly(64, (count) => loaded(times(count, () => ({ arrivals: [{ perMinute: 1 }] })))),
  "A CSV's rows": between(1_000_000, 1_000_100, (count) => forecast(count, 2)),
  "A CSV's columns": exactly(256, (count) => forecast(9, count)),
  "Steps in one run of a timeline": between(99, 100, (count) => documents(fleets(count), timeline({ duration: "7d" }))),
  "Entries in a Chain": exactly(200, (count) => {
    const chain = times(count, (at) => ({ id: `e${at}`, type: "Buffer", buffer: { bufferSize: 5, maxReplicas: 9 } }));
    const spec = { fleetName: "duel", policy: { type: "Chain", chain } };
    return documents(FLEET, object("autoscaling.agones.dev/v1", "FleetAutoscaler", { name: "duel" }, { spec }));
  }),

  "nodes.add": exactly(5000, (count) =>
    documents(nodes(1), deployment("web", 5000), scenario({ nodes: { add: [{ like: "n0", count }] } })),
  ),
  LimitRanges: exactly(8, (count) => documents(times(count, (at) => limitRange(at, { cpu: 9 })))),
  "Values in a LimitRange": exactly(31, (count) =>
    limitRange(0, Object.fromEntries(times(count, (at) => [`example.com/r${at}`, 9]))),
  ),
  "Values in ResourceQuotas": exactly(200, (count) => {
    const hard = Object.fromEntries(times(count, (at) => [`requests.example.com/r${at}`, 9]));
    return documents(nodes(1), deployment("web", 1), object("v1", "ResourceQuota", { name: "q" }, { spec: { hard } }));
  }),
  "Merged KubeBlocks rules": between(190, 210, (count) => {
    const schedulingPolicy = { tolerations: times(1000, (at) => ({ key: `k${at}`, operator: "Exists" })) };
    const componentSpecs = times(count, (at) => ({ name: `c${at}`, componentDef: "a", replicas: 1 }));
    const spec = { terminationPolicy: "Delete", schedulingPolicy, componentSpecs };
    return object("apps.kubeblocks.io/v1", "Cluster", { name: "a" }, { spec });
  }),
  "Placement checks": between(2, 3, (count) =>
    documents(
      nodes(5000),
      times(count, (at) => deployment(`w${at}`, 60_000, "1m")),
    ),
  ),
  "Pods × their budgets": between(1900, 2600, (count) =>
    documents(
      times(count, (at) =>
        object("v1", "Pod", { name: `p${at}`, labels: { app: "web" } }, { spec: { ...POD.spec, nodeName: "n0" } }),
      ),
      times(count, (at) => budget(`b${at}`, { minAvailable: 1 }, { app: "web" })),
      nodes(1),
    ),
  ),

  "Federation's names": exactly(256, (count) => scenario({ federation: { clusters: times(count, (at) => `c${at}`) } })),
  Scenarios: exactly(32, (count) => documents(policies(3), repeated(count))),
  Expectations: exactly(200, (count) =>
    documents(policies(3), scenario({ expect: times(count, () => ({ unserved: { atMost: 0 } })) })),
  ),
  "The work of all Scenarios: placing": between(2, 32, (count) =>
    documents(
      nodes(5000),
      times(2000, (at) => deployment(`w${at}`, 75)),
      repeated(count),
    ),
  ),
  "The work of all Scenarios: timelines": between(2, 32, (count) =>
    documents(fleets(27), repeated(count, { timeline: { duration: "7d", arrivals: [{ at: "0s", perMinute: 60 }] } })),
  ),
};
