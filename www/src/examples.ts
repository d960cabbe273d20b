// The menu of examples. The first one opens the page.
import burst from "../examples/burst.yaml?raw";
import guard from "../examples/guard.yaml?raw";
import hpaTargets from "../examples/hpa-targets.yaml?raw";
import onPremisesFirst from "../examples/on-premises-first.yaml?raw";
import onePerZone from "../examples/one-per-zone.yaml?raw";
import outage from "../examples/outage.yaml?raw";
import overflow from "../examples/overflow.yaml?raw";
import packedDistributed from "../examples/packed-distributed.yaml?raw";
import pendingReplica from "../examples/pending-replica.yaml?raw";
import surge from "../examples/surge.yaml?raw";
import upgrade from "../examples/upgrade.yaml?raw";
import weightedSplit from "../examples/weighted-split.yaml?raw";
import wideningMerge from "../examples/widening-merge.yaml?raw";
import zeroWeight from "../examples/zero-weight.yaml?raw";

interface Example {
  group: string;
  id: string;
  title: string;
  text: string;
  view?: string;
}

const group = (name: string, members: Omit<Example, "group">[]): Example[] =>
  members.map((member) => ({ ...member, group: name }));

export const examples = [
  ...group("Routing", [
    { id: "weighted-split", title: "A weighted split", text: weightedSplit },
    { id: "on-premises-first", title: "On-premises first, then cloud", text: onPremisesFirst },
    { id: "zero-weight", title: "The weight-0 trap", text: zeroWeight },
    { id: "outage", title: "An unreachable region", text: outage },
    { id: "surge", title: "A launch-day surge", text: surge, view: "rehearse" },
    { id: "guard", title: "Expectations for CI", text: guard },
  ]),
  ...group("Game servers", [
    { id: "overflow", title: "Scale-down with overflow", text: overflow },
    { id: "packed-distributed", title: "Packed against Distributed", text: packedDistributed },
    { id: "burst", title: "High-density rooms in a burst", text: burst },
  ]),
  ...group("Databases and pods", [
    { id: "one-per-zone", title: "One replica per zone", text: onePerZone },
    { id: "widening-merge", title: "The widening merge", text: wideningMerge },
    { id: "pending-replica", title: "A Pending replica", text: pendingReplica, view: "placement" },
    { id: "upgrade", title: "KubeBlocks 0.9 to 1.0: a lost toleration", text: upgrade },
    { id: "hpa-targets", title: "Federated HPA targets", text: hpaTargets },
  ]),
];
