// A random change to a running cluster: manifests to apply, or nodes to lose.
import { ZONE, object } from "../objects.mjs";
import { millicores, ofKind } from "../running/live.mjs";
import {
  RULES,
  hasUpdates,
  isScalable,
  podSpec,
  randomWorkload,
  rulesFor,
  setStrategy,
  strategyKey,
} from "../running/random-workload.mjs";

const appOf = (manifest) => podSpec(manifest).containers[0];

// Each edit changes a manifest and says what it did, or says nothing if it does not apply.

function image(manifest) {
  appOf(manifest).image = "example.com/app:2";
  return "gets a new image";
}

function env(manifest) {
  appOf(manifest).env = [{ name: "MODE", value: "fast" }];
  return "gets a variable";
}

function requests(manifest, { dice }) {
  const { resources } = appOf(manifest);
  const before = millicores(resources.requests?.cpu);
  const cpu = `${dice.pick(before + 100, before + 250, before + 500, before * 2, Math.ceil(before / 2), 50) || 100}m`;
  resources.requests = { ...resources.requests, cpu };
  return `requests ${cpu} for ${before}m`;
}

function replicas(manifest, { dice }) {
  if (!isScalable(manifest)) return;
  const before = manifest.spec.replicas;
  manifest.spec.replicas = Math.max(0, before + dice.pick(-2, -1, -1, 1, 1, 2, 3));
  return `goes from ${before} to ${manifest.spec.replicas} replicas`;
}

const omitReplicas = (manifest) => isScalable(manifest) && delete manifest.spec.replicas && "omits replicas";
const strategy = (manifest, world) => `gets the strategy ${setStrategy(manifest, world)}`;

function omitStrategy(manifest) {
  const key = strategyKey(manifest);
  return manifest.spec[key] && delete manifest.spec[key] && "omits its strategy";
}

function addRule(manifest, world) {
  const rule = RULES[world.dice.weighted(rulesFor(manifest).map(([name, odds]) => [odds, name]))](manifest, world);
  return rule && `gets ${rule}`;
}

function dropField(manifest, { dice }) {
  const [spec, app] = [podSpec(manifest), appOf(manifest)];
  const fields = [
    ...[
      "affinity",
      "topologySpreadConstraints",
      "nodeSelector",
      "tolerations",
      "priorityClassName",
      "runtimeClassName",
    ].map((key) => [spec, key]),
    [app, "ports"],
    [app.resources, "requests"],
  ].filter(([holder, key]) => holder[key]);
  if (spec.containers[1] && dice.chance(0.5)) return `drops its ${spec.containers.pop().name}`;
  const [holder, key] = dice.pick(...fields) ?? [];
  return holder && delete holder[key] && `drops its ${key}`;
}

function renameContainer(manifest) {
  appOf(manifest).name = "main";
  return "renames its container";
}

function missingClass(manifest, { dice }) {
  const key = dice.pick("priorityClassName", "runtimeClassName");
  podSpec(manifest)[key] = "missing";
  return `gets a ${key} that does not exist`;
}

const hostPort = (manifest, world) => `gets ${RULES.hostPort(manifest, world)}`;

function immutable({ kind, spec }, { dice }) {
  const field =
    kind === "StatefulSet"
      ? dice.pick("selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates")
      : "selector";
  if (field === "selector") spec.selector.matchLabels.tier = spec.template.metadata.labels.tier = "front";
  else if (field === "serviceName") spec.serviceName = "other";
  else if (field === "podManagementPolicy")
    spec[field] = spec[field] === "Parallel" ? dice.pick("OrderedReady", undefined) : "Parallel";
  else if (spec[field]) spec[field][0].spec.resources.requests.storage = dice.pick("20Gi", "10240Mi");
  else return;
  return `rewrites its ${field}`;
}

const edits = ({ hasPodSecurity }) => [
  [10, [image]],
  [4, [env]],
  [16, [requests]],
  [8, [replicas]],
  [5, [replicas, image]],
  [4, [replicas, requests]],
  [1, [strategy]],
  [5, [strategy, image]],
  [4, [strategy, requests]],
  [4, [omitStrategy, image]],
  [14, [addRule]],
  [10, [dropField]],
  [3, [dropField, strategy]],
  [3, [omitReplicas]],
  [3, [omitReplicas, image]],
  [3, [renameContainer]],
  [3, [missingClass]],
  [hasPodSecurity ? 40 : 1, [hostPort]],
  [8, [immutable, image]],
];

// Each change gives its `words`, with `manifests` or what is `lost`; or nothing if it does not apply.

function edited(original, world, chosen = world.dice.weighted(edits(world))) {
  if (!original) return;
  const manifest = structuredClone(original);
  const words = chosen.map((edit) => edit(manifest, world));
  if (!words.every(Boolean)) return;
  return { words: `${manifest.kind} ${manifest.metadata.name} ${words.join(" and ")}`, manifests: [manifest] };
}

const together = (...changes) =>
  changes.every(Boolean) && {
    words: changes.map(({ words }) => words).join("; "),
    manifests: changes.flatMap(({ manifests }) => manifests),
  };

const oneWorkload = (world) => edited(world.dice.pick(...world.workloads.filter(hasUpdates)), world);

function twoWorkloads(world) {
  const both = together(oneWorkload(world), oneWorkload(world));
  return both && both.manifests[0].metadata.name !== both.manifests[1].metadata.name && both;
}

function newWorkload(world) {
  const manifest = randomWorkload(world);
  // A bare Pod that admission refuses would leave nothing to ask about.
  return manifest.kind !== "Pod" && edited(manifest, world, [() => "is new"]);
}

const rollBack = (world) =>
  edited(world.rolledOver, world, [() => "is rolled back", ...world.dice.pick([], [], [image])]);

function job(world) {
  const parallelism = ({ spec }) => `gets a parallelism of ${(spec.parallelism = world.dice.pick(1, 3, 4))}`;
  return edited(ofKind(world.workloads, "Job")[0], world, world.dice.pick([image], [parallelism], [parallelism]));
}

function quota(world) {
  const scaled =
    (factor) =>
    ({ spec: { hard } }) => {
      const [[key, amount]] = Object.entries(hard);
      hard[key] = amount.replace(/\d+/, (number) => Math.ceil(number * factor));
      return `goes from ${amount} to ${hard[key]} of ${key}`;
    };
  // A lower quota binds only once its controller has seen it, so a workload applied with it would race it.
  if (world.dice.chance(0.3)) return edited(world.quota, world, [scaled(world.dice.pick(0.5, 2))]);
  return together(edited(world.quota, world, [scaled(world.dice.pick(1.1, 1.5, 2))]), oneWorkload(world));
}

function autoscaler(world) {
  const minimum = ({ spec }) => `gets a minimum of ${(spec.minReplicas += world.dice.pick(1, 2, 3))}`;
  const maximum = ({ spec }) =>
    `gets a maximum of ${(spec.maxReplicas = spec.minReplicas = Math.max(1, spec.minReplicas - 1))}`;
  const target = world.workloads.find(({ metadata }) => metadata.name === world.autoscaler.spec.scaleTargetRef.name);
  return world.dice.weighted([
    [5, edited(world.autoscaler, world, [minimum])],
    [1, edited(world.autoscaler, world, [maximum])],
    [2, edited(target, world, [omitReplicas])],
    [2, edited(target, world, [replicas])],
  ]);
}

function claim({ dice, objects }) {
  const live = dice.pick(...ofKind(objects, "PersistentVolumeClaim").filter(({ spec }) => spec.volumeName));
  if (!live) return;
  const [{ name, namespace }, { accessModes, storageClassName }] = [live.metadata, live.spec];
  const storage = dice.pick("5Gi", "20Gi", "20Gi");
  const spec = { accessModes, storageClassName, resources: { requests: { storage } } };
  const manifests = [object("v1", live.kind, { name, namespace }, { spec })];
  return { words: `the claim ${name} of class ${storageClassName} goes from 10Gi to ${storage}`, manifests };
}

function loss({ dice, nodes }, lostNodes) {
  const alive = nodes.map(({ metadata }) => metadata).filter(({ name }) => !lostNodes.has(name));
  const { name, labels } = dice.pick(...alive);
  const inZone = alive.filter((other) => other.labels[ZONE] === labels[ZONE]).map((other) => other.name);
  if (inZone.length === alive.length || dice.chance(0.6))
    return { words: `${name} is lost`, lost: { names: [name] }, nodeNames: [name] };
  return { words: `zone ${labels[ZONE]} is lost`, lost: { matchLabels: { [ZONE]: labels[ZONE] } }, nodeNames: inZone };
}

export function randomChange(world, lostNodes) {
  const changes = [
    [55, oneWorkload],
    [16, twoWorkloads],
    [4, newWorkload],
    [15, loss],
    [14, job],
    [10, claim],
    [world.rolledOver ? 45 : 0, rollBack],
    [world.quota ? 22 : 0, quota],
    [world.autoscaler ? 45 : 0, autoscaler],
  ];
  for (;;) {
    const change = world.dice.weighted(changes)(world, lostNodes);
    if (change) return { manifests: [], ...change };
  }
}
