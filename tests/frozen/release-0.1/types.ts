import { analyze, type Report, type Scenario } from "allocsim";
import type * as allocsim from "allocsim";
import type { AllocSimElement } from "allocsim/element";

export type Named = [
  allocsim.Affinity,
  allocsim.Allocation,
  allocsim.AllocationOverflow,
  allocsim.CandidateShift,
  allocsim.Check,
  allocsim.ClusterOdds,
  allocsim.Code,
  allocsim.Counter,
  allocsim.Diagnostic,
  allocsim.Expected,
  allocsim.Failure,
  allocsim.Federation,
  allocsim.Fill,
  allocsim.Fix,
  allocsim.Gain,
  allocsim.Int,
  allocsim.LabelSelector,
  allocsim.List,
  allocsim.Location,
  allocsim.Loss,
  allocsim.Map<number>,
  allocsim.MarkReason,
  allocsim.Member,
  allocsim.Merge,
  allocsim.Metadata,
  allocsim.NodeAffinity,
  allocsim.NodeSelector,
  allocsim.NodeSelectorTerm,
  allocsim.NodeTerm,
  allocsim.ObjectRef,
  allocsim.Origin,
  allocsim.Overflow,
  allocsim.PlacedNode,
  allocsim.Placement,
  allocsim.PodAffinity,
  allocsim.PodAffinityTerm,
  allocsim.PolicyRef,
  allocsim.Report,
  allocsim.Requirement,
  allocsim.Routing,
  allocsim.Rule,
  allocsim.Sample,
  allocsim.Scheduling,
  allocsim.ServerState,
  allocsim.Setting,
  allocsim.Severity,
  allocsim.Surge,
  allocsim.Tally,
  allocsim.Tier,
  allocsim.Toleration,
  allocsim.TopologySpreadConstraint,
  allocsim.Total,
  allocsim.Totals,
  allocsim.Try,
  allocsim.Verdict,
  allocsim.Version,
  allocsim.Waiting,
  allocsim.WeightedNodeTerm,
  allocsim.WeightedPodTerm,
];

const request = { request: "duel", namespace: "games" };
const spec: Scenario = {
  seed: 2n,
  trials: 5,
  clusters: { eu: { availability: 0.5, failure: "Hanging" as allocsim.Failure, capacity: 7n }, us: { capacity: 7 } },
  surge: 100,
  requests: 12,
  batchSize: 6,
  replicas: { "games/arena": 3 },
  kubeblocks: { version: "0.9", dataPlaneAffinity: {}, dataPlaneTolerations: [{ key: "a" }] },
  federation: { clusters: ["eu"], setTargets: [] },
  expect: [
    { share: { cluster: "eu", atLeast: "70%", atMost: 0.8, ...request } },
    { unserved: { atLeast: 0, atMost: "1%", ...request } },
    { getsServer: request },
    { allReplicasFit: { name: "orders", component: "mysql", namespace: "games" } },
  ],
  allow: ["zero-weight"],
};

export const reports: Report[] = [
  await analyze(""),
  await analyze(new Uint8Array(), spec),
  await analyze("", { apiVersion: "allocsim/v1", kind: "Scenario", spec }),
  await analyze("", { seed: 2, kubeblocks: { dataPlaneAffinity: "{}", dataPlaneTolerations: "[]" } }),
];
export const share: number = reports[0].routing[0].clusters.eu.served;

const element: AllocSimElement = document.createElement("alloc-sim");
element.value = "";
element.addEventListener("report", (event) => reports.push(event.detail));
