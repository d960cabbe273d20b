// Manifests for the browser tests and the benchmark.
import { readFileSync } from "node:fs";

export const example = (name) => readFileSync(new URL(`../../www/examples/${name}.yaml`, import.meta.url), "utf8");
export const frozen = (name) => readFileSync(new URL(`../frozen/${name}`, import.meta.url), "utf8").trim();
export const documents = (...texts) => texts.flat().join("---\n");
export const scenario = (spec) => `apiVersion: allocsim/v1\nkind: Scenario\nspec: ${JSON.stringify(spec)}\n`;
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const policy = (name, weight, priority = 1, cluster = name) => `apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: ${name}
spec:
  priority: ${priority}
  weight: ${weight} # ${name}'s share
  connectionInfo:
    clusterName: ${cluster}
    namespace: games
    secretName: client
    allocationEndpoints: [${name}.example.com]
`;

export const FLEET = `apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: duel
spec:
  replicas: 40
  template: {spec: {template: {spec: {containers: [{name: game, image: "duel:1"}]}}}}
`;

export const scaledFleet = (buffer) =>
  documents(
    FLEET.replace("  replicas: 40\n", ""),
    `apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: duel
spec:
  fleetName: duel
  policy:
    type: Buffer
    buffer: ${JSON.stringify({ maxReplicas: 100_000, ...buffer }).replace(/"(\w+)":/g, "$1: ")}
`,
  );

export const TWO = documents(policy("paris", 75), policy("ohio", 25));

/** Its buffer is 50 during 2030, and otherwise 5. */
export const SCHEDULED = documents(
  FLEET.replace("  replicas: 40\n", ""),
  `apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: duel}
spec:
  fleetName: duel
  policy:
    type: Chain
    chain:
    - id: event
      type: Schedule
      schedule:
        between: {start: "2030-01-01T00:00:00Z", end: "2031-01-01T00:00:00Z"}
        policy: {type: Buffer, buffer: {bufferSize: 50, maxReplicas: 1000}}
    - id: usual
      type: Buffer
      buffer: {bufferSize: 5, maxReplicas: 1000}
`,
);

export const secret =
  "apiVersion: v1\nkind: Secret\nmetadata:\n  name: client\nstringData: {tls.crt: hunter2, tls.key: hunter2}\n";

const indent = (text, spaces) => text.replace(/^(?=.)/gm, " ".repeat(spaces));

const SERVER_SPEC = `container: game
counters:
  rooms:
    capacity: 10
    count: 0
eviction:
  safe: Never
health:
  failureThreshold: 3
  initialDelaySeconds: 5
  periodSeconds: 5
immutableReplicas: 1
lists:
  players:
    capacity: 100
    values: []
ports:
- container: game
  containerPort: 7654
  name: default
  portPolicy: Dynamic
  protocol: UDP
  range: default
scheduling: Packed
sdkServer:
  grpcPort: 9357
  httpPort: 9358
  logLevel: Info
template:
  metadata:
    creationTimestamp: null
  spec:
    containers:
    - image: registry.example.com/studio/arena-dedicated-server:2026.12.1
      name: game
      resources:
        limits:
          cpu: 500m
          memory: 512Mi
        requests:
          cpu: 500m
          memory: 512Mi
`;

const server = (index) => `- apiVersion: agones.dev/v1
  kind: GameServer
  metadata:
    annotations:
      agones.dev/ready-container-id: containerd://${String(index).padStart(40, "5e")}
      agones.dev/sdk-version: 1.60.0
      agones.dev/last-allocated: "2026-03-01T11:00:00.123456789Z"
      cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
      studio.example.com/build: release-2026.12.1-hotfix-2
    creationTimestamp: "2026-03-01T10:00:00Z"
    finalizers:
    - agones.dev/controller
    generateName: arena-7x2kq-
    generation: 7
    labels:
      agones.dev/fleet: arena
      agones.dev/gameserverset: arena-7x2kq
    name: arena-7x2kq-${String(index).padStart(5, "0")}
    namespace: default
    ownerReferences:
    - apiVersion: agones.dev/v1
      blockOwnerDeletion: true
      controller: true
      kind: GameServerSet
      name: arena-7x2kq
      uid: 0b6f1c1e-6d0a-4c53-9f53-1f6c0f0e7a11
    resourceVersion: "${100000 + index}"
    uid: 9d2c7a40-3b1e-4f6a-8c55-${String(index).padStart(12, "0")}
  spec:
${indent(SERVER_SPEC, 4)}  status:
    address: 203.0.113.${index % 250}
    addresses:
    - address: 203.0.113.${index % 250}
      type: ExternalIP
    counters:
      rooms:
        capacity: 10
        count: ${index % 2 ? index % 10 : 0}
    eviction:
      safe: Never
    immutableReplicas: 1
    lists:
      players:
        capacity: 100
        values: []
    nodeName: node-${index % 499}
    players: null
    ports:
    - name: default
      port: ${7000 + (index % 1000)}
    reservedUntil: null
    state: ${index % 2 ? "Allocated" : "Ready"}
`;

/** As `kubectl get fleet,gameserver -o yaml` prints it. Every other server is Allocated. */
export const fleetExport = (servers) => `apiVersion: v1
items:
- apiVersion: agones.dev/v1
  kind: Fleet
  metadata:
    name: arena
    namespace: default
  spec:
    allocationOverflow:
      labels:
        phase: draining
    replicas: ${servers}
    template:
      spec:
${indent(SERVER_SPEC, 8)}${times(servers, server).join("")}kind: List
metadata:
  resourceVersion: ""
`;

export const request = `apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata: {name: join}
spec:
  selectors:
  - {gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}
  - {gameServerState: Ready}
  counters: {rooms: {action: Increment, amount: 1}}
`;

/** Nodes in ten zones, running pods that repel their own kind, and a Deployment that spreads. */
export function crowdedCluster({ nodes, pods, replicas }) {
  const own = (app, key) => `labelSelector: {matchLabels: {app: ${app}}}, topologyKey: ${key}`;
  const apart = (app) =>
    `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{${own(app, "host")}}]}}`;
  const spread = `topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, ${own("web", "zone")}}]`;
  return documents(
    times(
      nodes,
      (n) => `{apiVersion: v1, kind: Node, metadata: {name: n${n}, labels: {host: n${n}, zone: z${n % 10}}}}\n`,
    ),
    times(
      pods,
      (p) =>
        `{apiVersion: v1, kind: Pod, metadata: {name: p${p}, labels: {app: a${p % 97}}}, spec: {nodeName: n${p % nodes}, ${apart(`a${p % 97}`)}}}\n`,
    ),
    `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: ${replicas}, template: {metadata: {labels: {app: web}}, spec: {${apart("web")}, ${spread}}}}}\n`,
  );
}
