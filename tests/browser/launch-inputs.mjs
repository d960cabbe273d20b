// A launch of two modes in several regions, with its forecast, for the browser tests and the benchmark.
import { documents, scaledFleet, scenario, times } from "./inputs.mjs";

const MODES = [
  { mode: "ranked", cpu: "1", share: 0.65 },
  { mode: "casual", cpu: "500m", share: 0.35 },
];
const object = (apiVersion, kind, metadata, rest) => `${JSON.stringify({ apiVersion, kind, metadata, ...rest })}\n`;

const policy = (home, cluster, priority) =>
  object(
    "multicluster.agones.dev/v1",
    "GameServerAllocationPolicy",
    { name: `${home}-to-${cluster}`, labels: { home } },
    {
      spec: {
        priority,
        weight: 1,
        connectionInfo: { clusterName: cluster, namespace: "default", secretName: "s", allocationEndpoints: [cluster] },
      },
    },
  );

const request = (mode, home) =>
  object(
    "allocation.agones.dev/v1",
    "GameServerAllocation",
    { name: `${mode}-${home}` },
    {
      spec: {
        multiClusterSetting: { enabled: true, policySelector: { matchLabels: { home } } },
        selectors: [{ matchLabels: { "agones.dev/fleet": mode } }],
      },
    },
  );

/** Each region falls back on the next two, and peaks at `players`, six hours after the one before it. */
export function launch({ regions, players, minutes, bufferSize, step = 15 }) {
  const fleets = MODES.map(({ mode, cpu, share }) =>
    scaledFleet({ bufferSize: Math.round(bufferSize * share) })
      .replaceAll("duel", mode)
      .replace("image:", `resources: {requests: {cpu: ${cpu}}}, image:`),
  );
  const routes = regions.flatMap((home, at) => [
    ...times(Math.min(3, regions.length), (tier) => policy(home, regions[(at + tier) % regions.length], tier + 1)),
    ...MODES.map(({ mode }) => request(mode, home)),
  ]);
  const node = object(
    "v1",
    "Node",
    { name: "gs" },
    { status: { allocatable: { cpu: 32, memory: "64Gi", pods: 110 } } },
  );
  const columns = regions.flatMap((home, at) => MODES.map(({ mode, share }) => ({ mode, home, at, share })));
  const rows = times(Math.floor(minutes / step) + 1, (row) => {
    const wave = (at) => 0.6 + 0.4 * Math.cos((((row * step) / 60 - 19 - 6 * at) / 12) * Math.PI);
    const time = new Date(Date.UTC(2027, 0, 15) + row * step * 60_000).toISOString();
    return [time, ...columns.map(({ at, share }) => Math.round(players * share * wave(at)))];
  });
  const header = ["time", ...columns.map(({ mode, home }) => `${mode}_${home}`)];
  const loads = columns.map(({ mode, home }) => ({
    request: `${mode}-${home}`,
    csv: { file: "forecast.csv", column: `${mode}_${home}`, unit: "players", playersPerRequest: 10 },
  }));
  const csv = [header, ...rows].map((cells) => `${cells}\n`).join("");
  const manifests = documents(fleets, routes, node);
  const whatIfs = (more) =>
    scenario({
      allow: ["no-local-policy"],
      nodes: { pools: [{ like: "gs", min: 3, max: 2000, pricePerHour: 1.2 }] },
      timeline: { startup: "30s", match: { min: "15m", mean: "25m", max: "40m" }, retry: "30s", loads, ...more },
    });
  const forecast = object("allocsim/v1", "Forecast", { name: "forecast.csv" }, { csv });
  return { manifests, csv, whatIfs, whole: (more) => documents(manifests, forecast, whatIfs(more)) };
}

/** 50,000 servers at the peak. */
export const largeDay = () =>
  launch({ regions: ["eu", "us", "asia"], players: 215_000, minutes: 1440, bufferSize: 700 });
