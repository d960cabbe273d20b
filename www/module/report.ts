// Generated from the Rust source by `./dev generate`.

/**
 * Kubernetes' `Affinity`.
 */
export type Affinity = {
/**
 * The nodes that the pod needs or prefers.
 */
nodeAffinity?: NodeAffinity | null,
/**
 * The pods to be near.
 */
podAffinity?: PodAffinity | null,
/**
 * The pods to stay away from.
 */
podAntiAffinity?: PodAffinity | null, };

/**
 * What becomes of the replicas on lost nodes.
 */
export type AfterLoss = {
/**
 * How many were on them, or are preempted for pods that were.
 */
displaced: number,
/**
 * How many of those find another node.
 */
rescheduled: number,
/**
 * How many of those get it only once someone force-deletes their old pods, as a StatefulSet's do.
 */
held: number,
/**
 * The Ready replicas that were elsewhere.
 */
running: number,
/**
 * A DaemonSet's pods on them. They are not displaced, and nothing takes their place.
 */
gone: number,
/**
 * What stops the others, as a clause.
 */
limit: string | null,
/**
 * The same in full.
 */
reason: string | null,
/**
 * The scheduler's own sentence for the first of them.
 */
event: string | null, };

/**
 * Which servers one request gets, starting from the pasted state.
 */
export type Allocation = {
/**
 * The request's namespace.
 */
namespace: string,
/**
 * The GameServerAllocation's name.
 */
request: string,
/**
 * For a multi-cluster request, the namespace in which it is tried on the pasted servers. Those entries come last.
 */
forwardedTo: string | null,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * The first pick, in one sentence.
 */
firstPick: string,
/**
 * The order in which matches are picked, in words.
 */
order: string,
/**
 * Whether Agones picks at random. `picks` is then one run of many.
 */
random: boolean,
/**
 * For each send, the server or null for `UnAllocated`.
 */
picks: Array<string | null>,
/**
 * Every server that the first pick can be.
 */
candidates: Array<string>,
/**
 * Each server that was picked, after the last send.
 */
after: Map<ServerState>,
/**
 * How many sends wait together.
 */
batchSize: number,
/**
 * The sends, added up.
 */
tally: Tally,
/**
 * The same without batches, if there are any.
 */
oneAtATime: Tally | null,
/**
 * For a request that re-allocates, what a burst would do, unless the Scenario has a `batchSize` of its own.
 */
burst: Burst | null,
/**
 * The selectors' clauses, in the order of a verdict's checks.
 */
clauses: Array<string>,
/**
 * For the first send: the pick and the nearest misses, at most 10.
 */
verdicts: Array<Verdict>,
/**
 * Where the request is written.
 */
location: Location, };

/**
 * A set's `allocationOverflow`: what marks a server.
 */
export type AllocationOverflow = {
/**
 * Labels to add.
 */
labels: Map<string>,
/**
 * Annotations to add.
 */
annotations: Map<string>, };

/**
 * What an answer or an expectation comes to. Only `holds` passes.
 */
export type AnswerVerdict = "fails" | "unknown" | "holds";

/**
 * What becomes of a manifest.
 */
export type ApplyAction = "created" | "changed" | "unchanged" | "refused";

/**
 * A workload at its autoscaler's maximum, with all others as they are.
 */
export type AtMaximum = {
/**
 * That maximum.
 */
replicas: number,
/**
 * How many of those get a node.
 */
fitting: number,
/**
 * What stops the others, as a clause.
 */
limit: string | null,
/**
 * What it takes for those to get a node.
 */
madeRoom: MadeRoom, };

/**
 * A FleetAutoscaler's answer.
 */
export type Autoscaling = {
/**
 * Its name.
 */
name: string,
/**
 * None if it fails, and for a Webhook or a Wasm policy.
 */
desiredReplicas: number | null,
/**
 * Whether a minimum or a maximum decided.
 */
limited: boolean,
/**
 * Agones' `lastAppliedPolicy`. None if it fails.
 */
applied: string | null,
/**
 * The arithmetic, or why there is none, as a clause.
 */
reason: string,
/**
 * The seconds between its syncs.
 */
interval: number,
/**
 * Whether it has a Schedule, so that its answer depends on the time.
 */
hasSchedule: boolean,
/**
 * The entries of its Chain, or else its one policy.
 */
entries: Array<ChainEntry>,
/**
 * Where it is written.
 */
location: Location, };

/**
 * Why a pod stays on a drained Node.
 */
export type BlockReason = "unmanaged" | "severalBudgets" | "budget" | "unreachable";

/**
 * One size for all of a Fleet's clusters that meets a target on other days too, with no limit raised.
 */
export type BufferAdvice = {
/**
 * The advice and its price, or the real limit.
 */
summary: string,
/**
 * The share of requests that may go unserved, or leave home while home has room.
 */
target: number,
/**
 * How many runs it has passed, before its margin was added.
 */
runs: number,
/**
 * `bufferSize`, `replicas`, or `minReplicas` for a percentage. The summary names the other entries of a Chain.
 */
field: string,
/**
 * None if no size meets the target.
 */
size: number | null,
/**
 * Sizes around it, the smallest first.
 */
curve: Array<BufferPoint>,
/**
 * Where the field is written.
 */
location: Location, };

/**
 * What one size gives, and what it costs.
 */
export type BufferPoint = {
/**
 * The size.
 */
size: number,
/**
 * The share that goes unserved in the worst run.
 */
unserved: number,
/**
 * The same with those that leave home while home has room.
 */
missed: number,
/**
 * The hours that servers spend starting or Ready, in the mean run.
 */
idleServerHours: number, };

/**
 * Several requests that arrive within one wait of the allocator.
 */
export type Burst = {
/**
 * How many.
 */
requests: number,
/**
 * What they come to as one batch.
 */
together: Tally,
/**
 * What they would come to one at a time.
 */
oneAtATime: Tally, };

/**
 * How many servers a request's selectors match. Marks can move servers out of them, or into them.
 */
export type CandidateShift = {
/**
 * The GameServerAllocation.
 */
request: string,
/**
 * Before marking.
 */
before: number,
/**
 * After marking, without the servers that the scale-down deletes.
 */
after: number, };

/**
 * One policy of an autoscaler.
 */
export type ChainEntry = {
/**
 * Its `id`, or `""`.
 */
id: string,
/**
 * What it says, in words.
 */
policy: string,
/**
 * What it answers now, as a clause.
 */
outcome: string,
/**
 * Whether that is the autoscaler's answer.
 */
decides: boolean,
/**
 * Where it is written.
 */
location: Location, };

/**
 * A field that a manifest changes. A value that allocsim does not read is only `set`, or `one value` and `another`.
 */
export type ChangedField = {
/**
 * With the items of a list by their names, where they have one: `spec.template.spec.containers[app].image`.
 */
path: string,
/**
 * The live value. None if it is not set.
 */
before: string | null,
/**
 * The value once the manifest is applied. None if it is not set.
 */
after: string | null,
/**
 * Where the manifest has it, or else the nearest field above it.
 */
location: Location, };

/**
 * One clause on one server.
 */
export type Check = {
/**
 * Whether it holds.
 */
holds: boolean,
/**
 * What it finds there.
 */
found: string, };

/**
 * One cluster's chances.
 */
export type ClusterOdds = {
/**
 * Entry k is the chance that it is k-th in the full order, as if every try failed.
 */
position: Array<number>,
/**
 * The chance that it allocates.
 */
served: number,
/**
 * The chance that a request gets as far as trying it.
 */
tried: number,
/**
 * How many sampled orders had it in each position.
 */
sampledPosition: Array<number>,
/**
 * How many sampled requests it served.
 */
sampledServed: number,
/**
 * The Scenario's chance that one try allocates.
 */
availability: number,
/**
 * How its other tries fail.
 */
failure: Failure,
/**
 * Its Ready servers, for the surge.
 */
capacity: Int | null,
/**
 * Why every try fails, whatever its availability, as a clause: "its policy has no `secretName`".
 */
cannotServe: string | null, };

/**
 * One cluster's copy of the Fleet.
 */
export type ClusterPart = {
/**
 * The requests that it serves.
 */
served: number,
/**
 * The most servers that it has at one time.
 */
peakServers: number,
/**
 * The fewest Ready ones.
 */
lowestReady: number,
/**
 * How many servers overflow ever marks there.
 */
marked: number,
/**
 * The matches that end early when it is lost.
 */
matchesLost: number,
/**
 * The first second of the rollout at which it has no old server.
 */
rolloutDone: number | null,
/**
 * Where its first policy is written.
 */
location: Location, };

/**
 * What one cluster needs during a timeline.
 */
export type ClusterUse = {
/**
 * None for a cluster that no policy names.
 */
cluster: string | null,
/**
 * The most servers of all Fleets, in any state.
 */
peakServers: number,
/**
 * The most nodes of its pools. None without any.
 */
peakNodes: number | null,
/**
 * Their hours.
 */
nodeHours: number | null,
/**
 * Their price. None unless each pool has one.
 */
cost: number | null, };

/**
 * The stable name of a kind of finding.
 */
export type Code = string;

/**
 * A GameServer's counter.
 */
export type Counter = {
/**
 * What is in use.
 */
count: Int,
/**
 * The most that may be.
 */
capacity: Int, };

/**
 * A server that is deleted.
 */
export type Deletion = {
/**
 * Its name.
 */
name: string,
/**
 * Its node.
 */
node: string,
/**
 * Its `status.state`.
 */
state: string,
/**
 * The sort key that decides between it and the first server that stays.
 */
reason: string,
/**
 * Where it is written.
 */
location: Location, };

/**
 * One finding, at its place in the input.
 */
export type Diagnostic = {
/**
 * How much it matters.
 */
severity: Severity,
/**
 * Its stable name.
 */
code: Code,
/**
 * What the real system would do. Backticks enclose field names and values.
 */
message: string,
/**
 * What to do about it.
 */
cure: string,
/**
 * The kind of the object that it is about.
 */
kind: string | null,
/**
 * That object's namespace.
 */
namespace: string | null,
/**
 * That object's name.
 */
name: string | null,
/**
 * The field, as the API server writes it: `spec.ports[0].hostPort`.
 */
path: string | null,
/**
 * The name under which the file was read.
 */
file: string,
/**
 * The line of the first character, from 1.
 */
line: number,
/**
 * The column of the first character, from 1.
 */
column: number,
/**
 * The line of the last character.
 */
endLine: number,
/**
 * The column after the last character.
 */
endColumn: number,
/**
 * The edit that cures it, where that is certain.
 */
fix: Fix | null, };

/**
 * A way in which an outcome can differ.
 */
export type Direction = "worse" | "better" | "either";

/**
 * What losing one zone or node does to one workload.
 */
export type DomainLoss = {
/**
 * Which of the two it is.
 */
of: LossOf,
/**
 * Its name.
 */
name: string,
/**
 * The Ready replicas that are elsewhere, and keep running.
 */
running: number,
/**
 * Those that find another node.
 */
moved: number,
/**
 * Those that find none.
 */
waiting: number,
/**
 * What stops them, as a clause.
 */
limit: string | null,
/**
 * Whether more than half of all its replicas keep running.
 */
keepsMajority: boolean,
/**
 * Whether a displaced pod of a higher priority takes the place of one of its replicas, or could by chance.
 */
mayBePreempted: boolean,
/**
 * How many it does take in this run. They count among those that move or wait.
 */
preempted: number,
/**
 * What it takes for them to move.
 */
madeRoom: MadeRoom,
/**
 * The lost Pods that are written by hand without an owner. Nothing makes them again.
 */
otherPods: number, };

/**
 * What `kubectl drain --ignore-daemonsets --delete-emptydir-data` comes to on one Node.
 */
export type Drain = {
/**
 * The Node's name.
 */
node: string,
/**
 * What it is drained for.
 */
plan: DrainPlan,
/**
 * How many Nodes that plan has, reached or not.
 */
planned: number,
/**
 * Whether the Scenario has a plan, or expects `drainCompletes`.
 */
isAskedFor: boolean,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt. Pods that wait only until a later step of the plan are no bad news.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change the answer.
 */
unchecked: Array<Unchecked>,
/**
 * How it ends, in the worst of the runs.
 */
outcome: DrainOutcome,
/**
 * What keeps it from ending, each once.
 */
blockers: Array<DrainBlocker>,
/**
 * The pods evicted so far, from earlier Nodes too, whose replacement has no node when it ends or sticks.
 */
waiting: number,
/**
 * Whose those are.
 */
waits: Array<Wait>,
/**
 * Whether the whole plan ends with no evicted pod waiting. For a Node drained alone, whether its own drain does.
 */
completes: boolean,
/**
 * For the last Node of a plan that is not blocked, who still waits at the very end.
 */
waitsAtEnd: Array<Wait>,
/**
 * How many pods leave it.
 */
evicted: number,
/**
 * What it takes for the replacements to get their nodes.
 */
madeRoom: MadeRoom,
/**
 * The pods preempted so far that nothing has replaced on a node. They do not count for `waiting` or `completes`.
 */
stranded: number,
/**
 * The Jobs that fail for their evictions, each as `namespace/name`.
 */
failedJobs: Array<string>,
/**
 * The budgets that select some of its pods, each as `namespace/name`.
 */
budgets: Array<string>,
/**
 * Only if it has any.
 */
gameServers: DrainedServers | null,
/**
 * Each has been played. Those that get furthest come first.
 */
fixes: Array<DrainFix>,
/**
 * Only where the order of the evictions, or the scheduler's draws, make a difference.
 */
luck: DrainLuck | null,
/**
 * Which of the runs this is, from 0.
 */
run: number,
/**
 * Whether an autoscaler could remove the Node. Only for one that is drained alone.
 */
scaleDown: ScaleDown | null,
/**
 * Where the Node is written.
 */
location: Location, };

/**
 * One thing that keeps a drain from ending.
 */
export type DrainBlocker = {
/**
 * What sort of thing it is.
 */
reason: BlockReason,
/**
 * That of the budget, or else of the pod.
 */
namespace: string,
/**
 * The same for its name.
 */
name: string,
/**
 * The first few pods that it keeps on the Node.
 */
pods: Array<string>,
/**
 * How many more there are.
 */
morePods: number,
/**
 * In words, with a budget's arithmetic.
 */
summary: string,
/**
 * Why the budget has no pod to spare, where some replica is not Ready.
 */
cause: Wait | null,
/**
 * What kubectl prints. It prints nothing while it waits for an unreachable Node.
 */
kubectl: string | null,
/**
 * Where the budget or the pod is written.
 */
location: Location, };

/**
 * One way in which a drain ends.
 */
export type DrainEnding = {
/**
 * As a Drain's.
 */
outcome: DrainOutcome,
/**
 * The same.
 */
waiting: number, };

/**
 * A change that gets a drain further.
 */
export type DrainFix = {
/**
 * What to do.
 */
action: FixAction,
/**
 * In words, as a command.
 */
text: string,
/**
 * What has come of playing it, as a sentence.
 */
result: string,
/**
 * Whether the whole plan then completes.
 */
completes: boolean,
/**
 * The objects to change.
 */
objects: Array<FixedObject>,
/**
 * For `addNodes`.
 */
nodesToAdd: Array<NodeCopies>,
/**
 * For `replicas`, how many.
 */
replicas: number | null, };

/**
 * How a drain ends over several runs, with other orders of evictions and other draws of the scheduler.
 */
export type DrainLuck = {
/**
 * How many runs there were.
 */
runs: number,
/**
 * In how many of them `completes` holds.
 */
completing: number,
/**
 * Each way in which this Node's drain has ended, the best first.
 */
possible: Array<DrainEnding>, };

/**
 * How one drain ends.
 */
export type DrainOutcome = "drains" | "leavesWaiting" | "blocked";

/**
 * What Nodes are drained for.
 */
export type DrainPlan = "alone" | "drain" | "upgrade" | "surgeUpgrade";

/**
 * The game servers of a drained Node.
 */
export type DrainedServers = {
/**
 * Those that a budget keeps there.
 */
held: ServerCount,
/**
 * Those that are evicted.
 */
evicted: ServerCount,
/**
 * If it is blocked, those that are left on it and on the plan's later Nodes. An upgrade by force evicts them all.
 */
forced: ServerCount, };

/**
 * An entry of a Scenario's `expect` list.
 */
export type Expected = {
/**
 * The Scenario's name.
 */
scenario: string,
/**
 * What must hold, in words.
 */
claim: string,
/**
 * Whether it does, does not, or cannot be told.
 */
verdict: AnswerVerdict,
/**
 * True only if the verdict is `holds`.
 */
holds: boolean,
/**
 * What is the case, or why that cannot be told, in words.
 */
actual: string,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * The doubts that make it unknown, one for each code.
 */
unchecked: Array<Unchecked>,
/**
 * Where it is written.
 */
location: Location, };

/**
 * How a cluster's failed tries fail.
 */
export type Failure = "Full" | "Refusing" | "Hanging";

/**
 * Which member clusters get one Deployment or ReplicaSet.
 */
export type Federation = {
/**
 * The object's kind.
 */
kind: string,
/**
 * Its namespace.
 */
namespace: string,
/**
 * Its name.
 */
name: string,
/**
 * The names in the annotation, as read. None only if there is no annotation.
 */
targets: Array<string> | null,
/**
 * Whether the annotation cannot be read. `targets` is then empty.
 */
unreadable: boolean,
/**
 * The members that get the object.
 */
selected: Array<string>,
/**
 * The other members.
 */
excluded: Array<string>,
/**
 * The text that the Scenario's `setTargets` writes.
 */
annotation: string | null,
/**
 * All members, in order: the Scenario's, or else the distinct targets.
 */
members: Array<string>,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * The annotation, or else the object's name.
 */
location: Location, };

/**
 * One cluster in a surge.
 */
export type Fill = {
/**
 * Its Ready servers at the start. Without a capacity it never runs out.
 */
capacity: Int | null,
/**
 * The requests that it served.
 */
served: number,
/**
 * The number of the first of them.
 */
firstRequest: number | null,
/**
 * The number of the request that took its last server.
 */
fullAt: number | null,
/**
 * `served`, at each point of the surge's `sent`.
 */
series: Array<number>, };

/**
 * A replacement of some text.
 */
export type Fix = {
/**
 * What it does, in a few words.
 */
title: string,
/**
 * The text to replace.
 */
location: Location,
/**
 * What to put there.
 */
text: string, };

/**
 * What a fix does.
 */
export type FixAction = "surge" | "addNodes" | "replicas" | "alwaysAllow" | "maxUnavailable" | "safeToEvict" | "delete";

/**
 * An object that a fix changes.
 */
export type FixedObject = {
/**
 * Its kind.
 */
kind: string,
/**
 * Its namespace.
 */
namespace: string,
/**
 * Its name.
 */
name: string,
/**
 * The component, for a KubeBlocks Cluster.
 */
component: string | null, };

/**
 * What one sync of its autoscaler and its controllers does to a Fleet.
 */
export type Fleet = {
/**
 * Its namespace.
 */
namespace: string,
/**
 * Its name.
 */
name: string,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * What the numbers start from, in a sentence.
 */
basis: string,
/**
 * The time at which Schedules are read: the Scenario's `timeline.start`, or else the clock.
 */
now: string,
/**
 * None without one that Agones accepts.
 */
autoscaler: Autoscaling | null,
/**
 * The Scenario's `replicas`, or else the autoscaler's answer, or else `spec.replicas`.
 */
replicas: number,
/**
 * Its `strategy`, in words.
 */
strategy: string,
/**
 * Its sets after the sync, in input order. One that is not in the input comes last.
 */
sets: Array<FleetSet>,
/**
 * The pasted servers that the sync deletes, set by set.
 */
deleted: Array<string>,
/**
 * Why, for each of them.
 */
deletions: Array<Deletion>,
/**
 * Where it is written.
 */
location: Location, };

/**
 * One of a Fleet's GameServerSets.
 */
export type FleetSet = {
/**
 * None for a new one, and for the one that a Fleet without pasted sets stands for.
 */
name: string | null,
/**
 * Whether it has the Fleet's template.
 */
active: boolean,
/**
 * Its `spec.replicas` after the sync.
 */
replicas: number,
/**
 * Why, as a clause.
 */
reason: string,
/**
 * Its `spec.replicas` before.
 */
previousReplicas: number,
/**
 * Its live servers before the sync.
 */
servers: number,
/**
 * Those of them that are Ready.
 */
ready: number,
/**
 * Those that are Allocated.
 */
allocated: number,
/**
 * Where it is written, or else its Fleet.
 */
location: Location, };

/**
 * A cluster whose share grows.
 */
export type Gain = {
/**
 * Its name.
 */
cluster: string,
/**
 * Its share now.
 */
before: number,
/**
 * Its share after the loss.
 */
after: number, };

/**
 * Room for further replicas, with all other workloads as they are.
 */
export type Headroom = {
/**
 * How many fit.
 */
replicas: number,
/**
 * Whether the count stopped there, and still more may fit.
 */
isLowerBound: boolean, };

/**
 * A 64-bit integer that reaches JavaScript unrounded: as a number where that is exact, and otherwise as a `BigInt`.
 */
export type Int = number | bigint;

/**
 * Kubernetes' `LabelSelector`: all its pairs and expressions must hold, so an empty one matches everything.
 */
export type LabelSelector = {
/**
 * Labels that must be there, with these values.
 */
matchLabels?: Map<string>,
/**
 * Further conditions.
 */
matchExpressions?: Array<Requirement>, };

/**
 * A GameServer's list.
 */
export type List = {
/**
 * The most values that it may hold.
 */
capacity: Int,
/**
 * The values.
 */
values: Array<string>, };

/**
 * One load in one run.
 */
export type LoadRun = {
/**
 * How many requests arrive, with the players who return after an outage.
 */
requests: number,
/**
 * How many of them get no server.
 */
unserved: number,
/**
 * How many are still trying again at the end.
 */
waiting: number,
/**
 * How many are served in the request's first tier of policies.
 */
servedAtHome: number,
/**
 * How many each cluster serves.
 */
clusters: Map<number>,
/**
 * For 50, 99 and 100 percent of the served ones, and for each percentile that an expectation names.
 */
waits: Array<LoadWait>, };

/**
 * How long served requests wait: for a server, and on clusters that hang or refuse.
 */
export type LoadWait = {
/**
 * From 0 to 100.
 */
percentile: number,
/**
 * The longest wait among that many percent of them.
 */
seconds: number, };

/**
 * A stretch of an input file. Lines and columns count from 1, and columns count characters.
 */
export type Location = {
/**
 * The name under which the file was read.
 */
file: string,
/**
 * The line of the first character.
 */
line: number,
/**
 * The column of the first character.
 */
column: number,
/**
 * The line of the last character.
 */
endLine: number,
/**
 * The column after the last character.
 */
endColumn: number, };

/**
 * The loss of one cluster, on top of the Scenario's outages.
 */
export type Loss = {
/**
 * The cluster lost.
 */
cluster: string,
/**
 * The share that it served.
 */
load: number,
/**
 * Who takes that over, largest gain first.
 */
gains: Array<Gain>,
/**
 * The share that then has nowhere to go.
 */
unserved: number, };

/**
 * What is lost at once.
 */
export type LossOf = "zone" | "node";

/**
 * How many replicas get a node, over several runs with other draws.
 */
export type Luck = {
/**
 * How many runs there were.
 */
runs: number,
/**
 * In the worst of them.
 */
fewest: number,
/**
 * In the best.
 */
most: number, };

/**
 * What it takes for some pods to get their nodes.
 */
export type MadeRoom = {
/**
 * The pods that they evict, each as `namespace/name`.
 */
preempted: Array<string>,
/**
 * How many nodes the Scenario's pools add.
 */
addedNodes: number, };

/**
 * A map with text keys in byte order.
 * An export holds tens of thousands of maps with a handful of entries each. As sorted vectors they take a fraction of
 * a `BTreeMap`'s memory.
 */
export type Map<V> = Record<string, V>;

/**
 * Why a server stands where it does in the order.
 */
export type MarkReason = {
/**
 * The server.
 */
name: string,
/**
 * Its node.
 */
node: string,
/**
 * What the sort keys see on it.
 */
keys: string,
/**
 * The marks that it does not carry yet.
 */
lacks: Array<string>, };

/**
 * A cluster in a tier.
 */
export type Member = {
/**
 * Its name.
 */
cluster: string,
/**
 * The average of its policies' weights here.
 */
weight: Int,
/**
 * Its part of the weight that is drawn from in this tier.
 */
share: number,
/**
 * Why it is never drawn in this tier, if so.
 */
setAside: string | null,
/**
 * The policies that put it here.
 */
policies: Array<PolicyRef>, };

/**
 * The layers that went into one component's rules.
 */
export type Merge = {
/**
 * The version that was followed.
 */
version: Version,
/**
 * Why that one, unless the Scenario names it.
 */
guessed: string | null,
/**
 * Beside a guess, the other versions that take the Cluster and would give these pods other rules.
 */
otherVersions: Array<Version>,
/**
 * How neighbouring releases differ.
 */
note: string | null,
/**
 * Why the operator would create no pods, though the Cluster is stored.
 */
rejected: string | null,
/**
 * For a shard, the name of its sharding.
 */
sharding: string | null,
/**
 * Every scheduling setting of the cluster, the component and the data plane, in that order.
 */
settings: Array<Setting>,
/**
 * The data-plane affinity as JSON text, or `""`.
 */
dataPlaneAffinity: string,
/**
 * The data-plane tolerations as JSON text, or `""`.
 */
dataPlaneTolerations: string, };

/**
 * A server's labels and annotations.
 */
export type Metadata = {
/**
 * All its labels.
 */
labels: Map<string>,
/**
 * All its annotations.
 */
annotations: Map<string>, };

/**
 * Kubernetes' `NodeAffinity`.
 */
export type NodeAffinity = {
/**
 * What a node must meet.
 */
requiredDuringSchedulingIgnoredDuringExecution?: NodeSelector | null,
/**
 * What raises a node's score.
 */
preferredDuringSchedulingIgnoredDuringExecution?: Array<WeightedNodeTerm>, };

/**
 * An item for a Scenario's `nodes.add`.
 */
export type NodeCopies = {
/**
 * The name of a pasted Node.
 */
like: string,
/**
 * How many copies of it. They hold only their DaemonSets' and static Pods.
 */
count: number, };

/**
 * Kubernetes' `NodeSelector`.
 */
export type NodeSelector = {
/**
 * Alternatives: a node needs only one.
 */
nodeSelectorTerms?: Array<NodeSelectorTerm>, };

/**
 * Conditions that a node must all meet. Without any, no node does.
 */
export type NodeSelectorTerm = {
/**
 * Conditions on its labels.
 */
matchExpressions?: Array<Requirement>,
/**
 * Conditions on `metadata.name`.
 */
matchFields?: Array<Requirement>, };

/**
 * One alternative of the required node affinity.
 */
export type NodeTerm = {
/**
 * The layer that it comes from.
 */
origin: Origin,
/**
 * Its conditions, in kubectl's syntax. Without any, no node meets it.
 */
allOf: Array<string>,
/**
 * The setting that it comes from.
 */
location: Location | null, };

/**
 * What applying one manifest does to the exported cluster.
 */
export type ObjectChange = {
/**
 * The object's kind.
 */
kind: string,
/**
 * Its namespace, or `default`.
 */
namespace: string,
/**
 * Its name, or else its `generateName`.
 */
name: string,
/**
 * What becomes of it.
 */
action: ApplyAction,
/**
 * Where the manifest is written.
 */
location: Location,
/**
 * The first 50 fields that differ from the live object's.
 */
fields: Array<ChangedField>,
/**
 * How many differ in all.
 */
fieldCount: number, };

/**
 * An object of the input.
 */
export type ObjectRef = {
/**
 * Its kind.
 */
kind: string,
/**
 * Its namespace, or `default`.
 */
namespace: string,
/**
 * Its name, or else its `generateName`.
 */
name: string, };

/**
 * The layer that a rule comes from.
 */
export type Origin = "cluster" | "component" | "dataPlane" | "workload" | "instanceTemplate";

/**
 * Whom one set marks.
 */
export type Overflow = {
/**
 * `GameServerSet`, or `Fleet` for one that is pasted without its sets.
 */
kind: string,
/**
 * Its namespace.
 */
namespace: string,
/**
 * Its name.
 */
name: string,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * How the number to mark comes about, in words.
 */
sum: string,
/**
 * The order in which servers are marked, in words.
 */
order: string,
/**
 * What a marked server gets.
 */
marks: AllocationOverflow,
/**
 * The key in a Scenario's `replicas` that scales this set: its own `namespace/name`, or its Fleet's.
 */
scaled: string,
/**
 * The replicas of that object.
 */
scaledReplicas: number,
/**
 * The replicas of this set.
 */
replicas: number,
/**
 * Its live Allocated members.
 */
allocated: number,
/**
 * `allocated` less `replicas`, at least 0.
 */
overflow: number,
/**
 * How many Allocated members already carry every mark.
 */
matched: number,
/**
 * The other Allocated members.
 */
rest: Array<string>,
/**
 * Those of the rest that get marked, in order.
 */
marked: Array<string>,
/**
 * Servers that sort alike across the end of `marked`. Agones may take any of them.
 */
tied: Array<string>,
/**
 * Why, for the first 20 that are marked.
 */
reasons: Array<MarkReason>,
/**
 * Each marked server's metadata afterwards.
 */
after: Map<Metadata>,
/**
 * What the marks do to the first 20 GameServerAllocations of the namespace.
 */
candidates: Array<CandidateShift>,
/**
 * Where the set is written.
 */
location: Location, };

/**
 * The peak, against the room on the pasted Nodes and in their pools.
 */
export type PeakFit = {
/**
 * The same in a sentence.
 */
summary: string,
/**
 * The cluster that the Nodes are taken to be: the local one, or else the busiest.
 */
cluster: string | null,
/**
 * The most servers that it would have there, if nodes never ran out.
 */
servers: number,
/**
 * How many of them find a node.
 */
placed: number, };

/**
 * One node, and what lands on it. That is a preference, not a promise.
 */
export type PlacedNode = {
/**
 * Its name.
 */
name: string,
/**
 * Its zone, if it is labelled with one.
 */
zone: string | null,
/**
 * Whether the first replica could run there.
 */
feasible: boolean,
/**
 * The replicas placed there, numbered from 1.
 */
replicas: Array<number>, };

/**
 * Where a workload's replicas can run.
 */
export type Placement = {
/**
 * The nodes that pass every filter for the first replica that needs placing, by name. For a DaemonSet, those that
 * have one of its pods.
 */
feasible: Array<string>,
/**
 * How many more there are. The list is cut only in a large cluster.
 */
moreFeasible: number,
/**
 * Those of them with the top score. It is cut as `feasible` is.
 */
best: Array<string>,
/**
 * How many share that score. The scheduler draws among them.
 */
tied: number,
/**
 * How many replicas have a pod, old or new, on a reachable node once the cluster has settled.
 */
schedulable: number,
/**
 * How many of them are its own running Pods.
 */
ownPods: number,
/**
 * How many of all that have a node are not Ready.
 */
notReady: number,
/**
 * How many of its running Pods go for good, if it is a DaemonSet or is left with no replica.
 */
stopped: number,
/**
 * How many of its Pods are Ready in the input.
 */
readyInInput: number,
/**
 * How many Pods beyond its replicas stay, because a StatefulSet's scale-down waits for a pod that is not Ready.
 */
surplus: number,
/**
 * Whether a manifest is applied onto its running Pods, so that an update may replace them.
 */
isApplied: boolean,
/**
 * How many find none.
 */
pending: number,
/**
 * Whether the scheduler is what stops them. Otherwise they get no pod, or theirs is on an unreachable node.
 */
isUnschedulable: boolean,
/**
 * What stops them, as a clause: "CPU runs out".
 */
limit: string | null,
/**
 * The same in full, with each node counted under the first filter that it fails.
 */
pendingReason: string | null,
/**
 * The scheduler's own sentence for the first of them: "0/3 nodes are available: 3 Insufficient cpu." For a pod that
 * is refused, the API server's reason.
 */
event: string | null,
/**
 * The nodes by name. Of very many, those with replicas are listed first, then the feasible ones.
 */
nodes: Array<PlacedNode>,
/**
 * How many nodes are not listed.
 */
moreNodes: number,
/**
 * What the Scenario's `nodes.lost` does. The fields above are from before that loss, and those below from after it.
 */
afterLoss: AfterLoss | null,
/**
 * The pods that its replicas evict to get a node, each as `namespace/name`. One that is not pasted, and whose name
 * the cluster would draw, is called after its replica's number: `shop/web#2`.
 */
preempted: Array<string>,
/**
 * Those that other draws of the scheduler evict instead.
 */
preemptedInOtherRuns: Array<string>,
/**
 * The workloads that evict some of its own pods, in any run, each as `namespace/name`.
 */
preemptedBy: Array<string>,
/**
 * How many nodes the Scenario's pools add, if one of its replicas needs any of them.
 */
addedNodes: number,
/**
 * Only where some of its running Pods are from another template, as they are beside a changed manifest.
 */
renewal: Renewal | null,
/**
 * Only where the number of replicas that get a node depends on the scheduler's draws, or on the order of the workloads.
 */
luck: Luck | null,
/**
 * Those of the entry's doubts that are about where its replicas fit.
 */
unchecked: Array<Unchecked>,
/**
 * The fewest further nodes on which all its replicas fit. Empty if none would help, or with a count of 0 if copies of the
 * Node that the Scenario asks about would not. None if none is needed, or if
 * that is not worked out.
 */
nodesToAdd: Array<NodeCopies> | null,
/**
 * The further nodes on which the replicas of every workload fit. Only where several workloads need some.
 */
nodesToAddForAll: Array<NodeCopies> | null,
/**
 * How many more replicas would fit. None if nothing that is known sets a limit, or if that is not worked out.
 */
headroom: Headroom | null,
/**
 * Only with an autoscaler that may add replicas. It is worked out with `headroom`.
 */
atMaximum: AtMaximum | null,
/**
 * What is left after the worst loss of one zone, and of one node. A replica on a node without a zone leaves out the first.
 */
survivors: Array<Survivors>,
/**
 * The loss of each zone and each node that has a replica, the worst of each first. None for a DaemonSet, and if that
 * is not worked out.
 */
losses: Array<DomainLoss> | null, };

/**
 * Sizes and limits with which the timeline meets a target, and what they come to with each cluster lost.
 */
export type Plan = {
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether every case meets its target.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * The share of requests that may go unserved, or leave home while home has room.
 */
target: number,
/**
 * The same while a cluster is lost. None if the buffers are not sized for that.
 */
failoverTarget: number | null,
/**
 * How many days the sizes have passed, before their margin was added.
 */
days: number,
/**
 * By cluster, Fleet and entry of a Chain.
 */
sizes: Array<PlannedSize>,
/**
 * By cluster.
 */
room: Array<PlannedRoom>,
/**
 * The timeline as it is written, and then with each cluster lost.
 */
cases: Array<PlanCase>,
/**
 * Smaller and larger buffers, all in proportion.
 */
curve: Array<PlanPoint>,
/**
 * Where the timeline is written.
 */
location: Location, };

/**
 * One run with the plan's sizes and limits.
 */
export type PlanCase = {
/**
 * The cluster that is lost for an hour, in place of the timeline's own outages.
 */
lost: string | null,
/**
 * The second at which it is: the worst of those that were tried.
 */
at: number | null,
/**
 * The requests of the whole timeline, or else of that hour.
 */
requests: number,
/**
 * How many of them get no server.
 */
unserved: number,
/**
 * How many are served at home.
 */
servedAtHome: number,
/**
 * The seconds that 99% of the served ones wait at most.
 */
wait: number,
/**
 * Whether it meets its target.
 */
holds: boolean,
/**
 * If not, why, as a clause.
 */
cause: string | null,
/**
 * Over the whole timeline.
 */
clusters: Array<ClusterUse>, };

/**
 * What one multiple of the plan's buffers gives, and what it costs.
 */
export type PlanPoint = {
/**
 * The sizes that the plan has chosen, added up.
 */
size: number,
/**
 * Whether these are the plan's own.
 */
isPlanned: boolean,
/**
 * The share that goes unserved or leaves home, in the worst run.
 */
missed: number,
/**
 * The largest share of a Fleet's requests that goes unserved while a cluster is lost, if the plan is sized for that.
 */
unservedInLoss: number | null,
/**
 * The hours that servers spend starting or Ready, in the mean run.
 */
idleServerHours: number,
/**
 * What the pools cost. None unless each has a price.
 */
cost: number | null, };

/**
 * The three numbers of a Buffer, Counter or List policy.
 */
export type PlannedBuffer = {
/**
 * `bufferSize`.
 */
size: Int,
/**
 * Whether that is a percentage.
 */
isPercent: boolean,
/**
 * `minReplicas`, or `minCapacity`.
 */
minimum: Int,
/**
 * `maxReplicas`, or `maxCapacity`. It is never below the one that is written.
 */
maximum: Int, };

/**
 * One pool in one cluster.
 */
export type PlannedPool = {
/**
 * The Node that it copies.
 */
like: string,
/**
 * Its most nodes.
 */
max: number,
/**
 * Where that is written.
 */
location: Location, };

/**
 * The room that one cluster needs, in every case.
 */
export type PlannedRoom = {
/**
 * None for a cluster that no policy names.
 */
cluster: string | null,
/**
 * A `capacity` that copes.
 */
capacity: number,
/**
 * The `max` of each of its pools. None is below the one that is written.
 */
pools: Array<PlannedPool>,
/**
 * Whether any of that is above what is written.
 */
isChanged: boolean, };

/**
 * What to set for one Fleet in one cluster.
 */
export type PlannedSize = {
/**
 * None for a cluster that no policy names.
 */
cluster: string | null,
/**
 * The Fleet's namespace.
 */
namespace: string,
/**
 * Its name.
 */
fleet: string,
/**
 * The `id` of an entry of its autoscaler's Chain.
 */
entry: string | null,
/**
 * None where no autoscaler sets its size.
 */
buffer: PlannedBuffer | null,
/**
 * Its `replicas`, in that case.
 */
replicas: number | null,
/**
 * Whether any of that differs from the input.
 */
isChanged: boolean,
/**
 * Where the buffer or the replicas are written.
 */
location: Location, };

/**
 * Kubernetes' `PodAffinity` or `PodAntiAffinity`.
 */
export type PodAffinity = {
/**
 * Terms that must all hold.
 */
requiredDuringSchedulingIgnoredDuringExecution?: Array<PodAffinityTerm>,
/**
 * Terms that change a node's score.
 */
preferredDuringSchedulingIgnoredDuringExecution?: Array<WeightedPodTerm>, };

/**
 * Some pods, and what counts as being near them.
 */
export type PodAffinityTerm = {
/**
 * The pods. Without a selector there are none.
 */
labelSelector?: LabelSelector | null,
/**
 * Their namespaces, in place of the pod's own.
 */
namespaces?: Array<string>,
/**
 * The node label whose values are the domains.
 */
topologyKey: string,
/**
 * Further namespaces, by their labels.
 */
namespaceSelector?: LabelSelector | null,
/**
 * Labels that they must share with the pod.
 */
matchLabelKeys?: Array<string>,
/**
 * Labels in which they must differ from it.
 */
mismatchLabelKeys?: Array<string>, };

/**
 * A GameServerAllocationPolicy.
 */
export type PolicyRef = {
/**
 * Its name.
 */
name: string,
/**
 * Its own weight.
 */
weight: Int,
/**
 * The addresses that Agones calls, in order. Without any, it allocates in this cluster.
 */
endpoints: Array<string>,
/**
 * Where it looks for a server.
 */
targetNamespace: string,
/**
 * Where it is written.
 */
location: Location, };

/**
 * What one of the Scenario's `nodes.pools` comes to in one cluster, in the timeline's first run.
 */
export type PoolUse = {
/**
 * None for a cluster that no policy names.
 */
cluster: string | null,
/**
 * The Node that it copies.
 */
like: string,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether its `max` leaves a node for every server.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * The most nodes that it has at one time.
 */
peakNodes: number,
/**
 * Whether servers wait for a node while it is at its `max`, in any run.
 */
runsOut: boolean,
/**
 * Each node counts from when it joins.
 */
nodeHours: number,
/**
 * None without a `pricePerHour`.
 */
cost: number | null,
/**
 * Where its `max` is written.
 */
location: Location, };

/**
 * What becomes of a workload's own Pods once they are all made again from its template.
 */
export type Renewal = {
/**
 * How many are replaced.
 */
replaced: number,
/**
 * How many replicas that still have an old pod would get no new one, even in its place.
 */
waiting: number,
/**
 * What stops those, as a clause.
 */
limit: string | null,
/**
 * The same in full.
 */
reason: string | null,
/**
 * The scheduler's own sentence for the first of them.
 */
event: string | null, };

/**
 * What would happen, and why. Each section is in input order.
 */
export type Report = {
/**
 * `allocsim/v1`.
 */
apiVersion: string,
/**
 * The time at which the sections read Schedules: the Scenario's `timeline.start`, or else the clock. None if the
 * crate was given neither.
 */
now: string | null,
/**
 * Every object read, with Lists flattened and without Scenarios.
 */
objects: Array<ObjectRef>,
/**
 * Those of them that play no part in any answer.
 */
unsimulated: Array<Unsimulated>,
/**
 * Every finding, by file and line.
 */
diagnostics: Array<Diagnostic>,
/**
 * The names of the input's Scenarios.
 */
scenarios: Array<string>,
/**
 * The one that the sections below follow.
 */
scenario: string | null,
/**
 * The `expect` entries of every Scenario, each checked under its own.
 */
expectations: Array<Expected>,
/**
 * What applying each manifest of a simulated kind does. Empty unless the input has exported objects too.
 */
changes: Array<ObjectChange>,
/**
 * Which cluster serves each multi-cluster request.
 */
routing: Array<Routing>,
/**
 * Which servers each single-cluster request gets.
 */
allocations: Array<Allocation>,
/**
 * What the next sync does to each Fleet.
 */
fleets: Array<Fleet>,
/**
 * How each Fleet fares under the Scenario's `timeline`.
 */
timelines: Array<Timeline>,
/**
 * How the requests of each of its loads fare.
 */
loads: Array<TimelineLoad>,
/**
 * What each of the Scenario's `nodes.pools` comes to in each cluster, during the timeline.
 */
pools: Array<PoolUse>,
/**
 * The sizes that would meet a target. There is one with `timeline.target`, or if an expectation of the timeline
 * fails, and otherwise none.
 */
plans: Array<Plan>,
/**
 * Which servers each set marks.
 */
overflow: Array<Overflow>,
/**
 * What each Fleet's and set's servers add up to.
 */
totals: Array<Totals>,
/**
 * The rules that each workload's pods carry, and where they can land.
 */
scheduling: Array<Scheduling>,
/**
 * What draining each Node comes to: those of the Scenario's plan up to the first that is blocked, or else every
 * Node alone. In a large cluster, that waits to be asked for.
 */
drains: Array<Drain>,
/**
 * The member clusters that get each federated workload.
 */
federation: Array<Federation>, };

/**
 * A condition on one label. It is kept as written, so that a malformed one can be shown.
 */
export type Requirement = {
/**
 * The label.
 */
key: string,
/**
 * `In`, `NotIn`, `Exists` or `DoesNotExist`; for nodes also `Gt` or `Lt`.
 */
operator: string,
/**
 * The operands.
 */
values?: Array<string>, };

/**
 * Where one multi-cluster request goes.
 */
export type Routing = {
/**
 * The namespace of the request and its policies.
 */
namespace: string,
/**
 * The GameServerAllocation's name. Without one in the input, all the namespace's policies are selected.
 */
request: string | null,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * Policies that it would select, were they in its namespace, as `namespace/name`. At most 100 are looked at.
 */
otherNamespaces: Array<string>,
/**
 * Clusters that are tried and serve nothing, because their policy lacks `connectionInfo` or a usable Secret.
 */
unusable: Array<string>,
/**
 * Each cluster that a selected policy names.
 */
clusters: Map<ClusterOdds>,
/**
 * Their names by tier, with those never tried last.
 */
order: Array<string>,
/**
 * The chance that no cluster allocates.
 */
unserved: number,
/**
 * False only where weights overflow 64 bits among too many clusters to follow. The odds are then estimates.
 */
exact: boolean,
/**
 * From tried first to tried last.
 */
tiers: Array<Tier>,
/**
 * What failed tries cost.
 */
waiting: Waiting,
/**
 * The orders behind the sampled counts.
 */
sample: Sample,
/**
 * One request, try by try.
 */
trace: Array<Try>,
/**
 * Where requests go when any one cluster is lost. Whether there is room is for a surge or a timeline to tell.
 */
losses: Array<Loss>,
/**
 * The Scenario's `surge`, played out.
 */
surge: Surge | null,
/**
 * The request, or else the first policy.
 */
location: Location, };

/**
 * One rule in plain words.
 */
export type Rule = {
/**
 * Such as "never two replicas in one zone". Backticks enclose values.
 */
text: string,
/**
 * Whether it can rule a node out. Preferences and tolerations cannot.
 */
hard: boolean,
/**
 * The layer that it comes from.
 */
origin: Origin,
/**
 * The setting that it comes from.
 */
location: Location | null, };

/**
 * Orders drawn by the real iterator.
 */
export type Sample = {
/**
 * How many.
 */
trials: number,
/**
 * Their seed.
 */
seed: Int,
/**
 * In how many of them every try failed.
 */
unserved: number, };

/**
 * Whether the Cluster Autoscaler, or Karpenter for its own Nodes, could remove one.
 */
export type ScaleDown = {
/**
 * Whether it could, with all other Nodes as they are.
 */
canGo: boolean,
/**
 * What keeps it, each as a clause.
 */
keptBy: Array<string>,
/**
 * Whether it is one of a set that can go together. That set has been played as a drain.
 */
goesWithOthers: boolean,
/**
 * What its pods request: `cpu` in millicores, and `memory` in bytes.
 */
requested: Map<Int>,
/**
 * The same for what it offers, and so what removing it frees.
 */
allocatable: Map<Int>, };

/**
 * The rules that one workload's pods carry, and where they can land.
 */
export type Scheduling = {
/**
 * The object's kind.
 */
kind: string,
/**
 * Its namespace.
 */
namespace: string,
/**
 * Its name.
 */
name: string,
/**
 * The component, for a KubeBlocks Cluster. A shard is `<sharding>-<index>`.
 */
component: string | null,
/**
 * Whether the object is not in the input, and its Pods stand for it. `location` is then that of one of them.
 */
isFromPods: boolean,
/**
 * Whether a manifest beside an export creates or changes it, or its autoscaler.
 */
isChanged: boolean,
/**
 * Why the API server refuses that manifest, as a clause. The rest is then about the workload as it is.
 */
refusedChange: string | null,
/**
 * Whether it is in trouble or in doubt, and was as much so before the manifests were applied.
 */
predatesChange: boolean,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * How many pods are asked for. A DaemonSet asks for one on each node that admits it.
 */
replicas: number,
/**
 * How far an autoscaler may shrink it, if it has one.
 */
minReplicas: number | null,
/**
 * The first replica's request: `cpu` in millicores, the others in base units, without zeros.
 */
requests: Map<Int>,
/**
 * The pod's `affinity`, before the API server adds anything.
 */
affinity: Affinity,
/**
 * Its `topologySpreadConstraints`.
 */
topologySpreadConstraints: Array<TopologySpreadConstraint>,
/**
 * Its `tolerations`.
 */
tolerations: Array<Toleration>,
/**
 * Its `nodeSelector`.
 */
nodeSelector: Map<string>,
/**
 * Those four fields as YAML for a pod's spec, without the empty ones.
 */
yaml: string,
/**
 * All of these in plain words.
 */
rules: Array<Rule>,
/**
 * The instance templates whose pods have other rules than these.
 */
templateRules: Array<TemplateRules>,
/**
 * Its required node affinity: a node needs any one of these.
 */
nodeTerms: Array<NodeTerm>,
/**
 * Whether the API server refuses the pod.
 */
refused: boolean,
/**
 * How KubeBlocks arrived at the rules.
 */
kubeblocks: Merge | null,
/**
 * None without Nodes in the input, for a refused pod, and past the limit.
 */
placement: Placement | null,
/**
 * For a workload with running Pods, and for a Deployment whose replicas all fit. In a large cluster, one that no
 * manifest changes waits to be asked for.
 */
update: Update | null,
/**
 * Where the object's name is written.
 */
location: Location, };

/**
 * Some game servers.
 */
export type ServerCount = {
/**
 * How many.
 */
servers: number,
/**
 * Those of them that are Allocated.
 */
matches: number,
/**
 * Those whose GameServer is not in the input, so that they may be.
 */
unknown: number, };

/**
 * What an allocation can change on a GameServer.
 */
export type ServerState = {
/**
 * Its `status.state`.
 */
state: string,
/**
 * All its labels.
 */
labels: Map<string>,
/**
 * All its annotations, except kubectl's copy of its manifest, and the time stamp `agones.dev/last-allocated` that
 * an allocation adds.
 */
annotations: Map<string>,
/**
 * Its `status.counters`.
 */
counters: Map<Counter>,
/**
 * Its `status.lists`.
 */
lists: Map<List>, };

/**
 * One setting, used or not.
 */
export type Setting = {
/**
 * Its layer.
 */
origin: Origin,
/**
 * Its name within the layer, such as `affinity.topologyKeys`.
 */
field: string,
/**
 * Its value, in short.
 */
value: string,
/**
 * Why it is overridden or ignored, if it is.
 */
unused: string | null,
/**
 * Where it is written.
 */
location: Location, };

/**
 * How much a finding matters.
 */
export type Severity = "error" | "warning" | "info";

/**
 * A surge that several requests share.
 */
export type SharedSurge = {
/**
 * How many they send in all.
 */
requests: number,
/**
 * How many of those get no server.
 */
unserved: number, };

/**
 * Several runs with other draws. The first is the one that the rest of the entry describes.
 */
export type Spread = {
/**
 * The requests of each run.
 */
requests: Array<number>,
/**
 * The unserved ones of each run.
 */
unserved: Array<number>, };

/**
 * One seeded run of many requests into clusters of limited capacity.
 */
export type Surge = {
/**
 * The run in one sentence.
 */
summary: string,
/**
 * Further facts, each a sentence.
 */
details: Array<string>,
/**
 * How many requests were sent.
 */
requests: number,
/**
 * How each cluster filled.
 */
clusters: Map<Fill>,
/**
 * How many requests got no server.
 */
unserved: number,
/**
 * The number of the first of them, from 1.
 */
firstUnserved: number | null,
/**
 * The requests sent by each point of the clusters' `series`.
 */
sent: Array<number>,
/**
 * The whole surge, where `demand` gives this request only a part of it.
 */
shared: SharedSurge | null,
/**
 * The whole surge again without each cluster. Empty if no cluster has a capacity, and past a limit on work.
 */
losses: Array<SurgeLoss>,
/**
 * The least capacity for each cluster with which any one can be lost. None if that is so already, or
 * if none would do.
 */
enoughCapacity: number | null, };

/**
 * A surge without one cluster.
 */
export type SurgeLoss = {
/**
 * The cluster lost.
 */
cluster: string,
/**
 * The requests that it served.
 */
load: number,
/**
 * How many more each other cluster then serves.
 */
gains: Map<number>,
/**
 * How many then get no server.
 */
unserved: number, };

/**
 * The fewest replicas that keep running, whichever zone or node is lost.
 */
export type Survivors = {
/**
 * Which of the two is lost.
 */
of: LossOf,
/**
 * The name of the one that leaves the fewest.
 */
name: string,
/**
 * How many.
 */
running: number,
/**
 * Whether other draws of the scheduler leave more.
 */
isBadLuck: boolean,
/**
 * How many the required rules and the volumes alone keep running, at an autoscaler's minimum. It is worked out with `losses`.
 */
assured: number | null,
/**
 * Whether it is chance which pods the displaced ones preempt, so that fewer may be left. It is worked out with `losses`.
 */
mayBePreempted: boolean, };

/**
 * What many sends came to.
 */
export type Tally = {
/**
 * Sends that got a server.
 */
served: number,
/**
 * Sends for which nothing matched.
 */
nothingMatches: number,
/**
 * Sends whose matches had all been taken earlier in their batch.
 */
takenInBatch: number,
/**
 * Different servers picked.
 */
servers: number,
/**
 * How many of those were Ready before.
 */
opened: number,
/**
 * Different nodes that they are on.
 */
nodes: number, };

/**
 * The rules of the pods of a KubeBlocks instance template, where they are not those of the component's other pods.
 */
export type TemplateRules = {
/**
 * The template's name.
 */
name: string,
/**
 * How many of the component's replicas it takes.
 */
replicas: number,
/**
 * All the rules of those pods.
 */
rules: Array<Rule>, };

/**
 * The clusters of one priority.
 */
export type Tier = {
/**
 * Smaller numbers go first.
 */
priority: number,
/**
 * By name.
 */
members: Array<Member>, };

/**
 * How one Fleet fares under the Scenario's `timeline`. Across clusters, the numbers are those of all of them.
 */
export type Timeline = {
/**
 * The Fleet's namespace.
 */
namespace: string,
/**
 * Its name.
 */
name: string,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * What the model takes for granted, in a sentence or two.
 */
basis: string,
/**
 * The pasted GameServerAllocations that select its servers.
 */
sentBy: Array<string>,
/**
 * Its length in seconds.
 */
duration: number,
/**
 * Whether requests arrive at random, and not evenly spaced.
 */
random: boolean,
/**
 * The requests that it serves, and those that ask for it first and get no server or are still waiting.
 */
requests: number,
/**
 * How many of them get no server.
 */
unserved: number,
/**
 * How many are still trying again at the end.
 */
waiting: number,
/**
 * How many are served abroad for lack of a Ready server, while their home has room.
 */
strayed: number,
/**
 * The second of the first request that gets no server.
 */
firstUnserved: number | null,
/**
 * The most servers in any state at one time.
 */
peakServers: number,
/**
 * The fewest Ready ones.
 */
lowestReady: number,
/**
 * How many servers overflow ever marks.
 */
marked: number,
/**
 * The first second of the rollout at which no old server is left.
 */
rolloutDone: number | null,
/**
 * Whether it cannot end, because its servers never get Ready.
 */
rolloutIsStuck: boolean,
/**
 * The matches that end early, because their cluster is lost.
 */
matchesLost: number,
/**
 * The hours that servers spend starting or Ready.
 */
idleServerHours: number,
/**
 * The state at each of the Scenario's `samples`.
 */
every: Array<TimelineSample>,
/**
 * Each cluster's part. Empty where no policy names its cluster.
 */
clusters: Map<ClusterPart>,
/**
 * Further runs, where luck plays a part.
 */
spread: Spread | null,
/**
 * With `timeline.target`, and where an expectation of the timeline fails.
 */
advice: BufferAdvice | null,
/**
 * Only with Nodes in the input.
 */
peakFit: PeakFit | null,
/**
 * The loss of each cluster that is up, at its worst moment. Empty for a single cluster, and past a limit.
 */
losses: Array<TimelineLoss>,
/**
 * Where the Fleet is written.
 */
location: Location, };

/**
 * How the requests of one load fare. Without `loads`, each Fleet has one for each way that its requests go.
 */
export type TimelineLoad = {
/**
 * The namespace of its request, or else of its Fleet.
 */
namespace: string,
/**
 * The pasted GameServerAllocations that it stands for. An item of `loads` has one.
 */
sentBy: Array<string>,
/**
 * The first Fleet that it asks for. None if it reaches none.
 */
fleet: string | null,
/**
 * All those whose servers it can take.
 */
fleets: Array<string>,
/**
 * The answer in one short sentence.
 */
summary: string,
/**
 * Further facts of what the model gives, each a sentence.
 */
details: Array<string>,
/**
 * Whether every request gets a server.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * Whether it is an item of `loads`.
 */
isWritten: boolean,
/**
 * Whether any request, in any run, meets a cluster that is down or has no server free.
 */
meetsShortage: boolean,
/**
 * There is at least one. The first is the one that `timelines` describes.
 */
runs: Array<LoadRun>,
/**
 * Where it is written, or else its Fleet.
 */
location: Location, };

/**
 * An hour without one cluster, in place of the timeline's own outages.
 */
export type TimelineLoss = {
/**
 * The cluster lost.
 */
cluster: string,
/**
 * The second at which it goes: the worst of those that were tried.
 */
at: number,
/**
 * How many requests arrive in that hour, with the players who return.
 */
requests: number,
/**
 * How many of them get no server.
 */
unserved: number,
/**
 * Why, as a clause.
 */
cause: string | null, };

/**
 * The end of one second.
 */
export type TimelineSample = {
/**
 * The second, from the start.
 */
at: number,
/**
 * The Fleet's `spec.replicas`.
 */
replicas: number,
/**
 * Servers on their way to Ready.
 */
starting: number,
/**
 * Ready servers.
 */
ready: number,
/**
 * Allocated servers.
 */
allocated: number,
/**
 * How many of all those are of the old set.
 */
outdated: number, };

/**
 * Kubernetes' `Toleration`. An empty text is the same as none.
 */
export type Toleration = {
/**
 * The taint's key; none stands for all.
 */
key?: string,
/**
 * `Exists`, or `Equal`, which is the default.
 */
operator?: string,
/**
 * The taint's value, with `Equal`.
 */
value?: string,
/**
 * The taint's effect; none stands for all.
 */
effect?: string,
/**
 * How long a running pod stays under a `NoExecute` taint.
 */
tolerationSeconds?: Int | null, };

/**
 * A part of an answer.
 */
export type Topic = "shares" | "service" | "fit" | "update" | "loss" | "rules";

/**
 * Kubernetes' `TopologySpreadConstraint`.
 */
export type TopologySpreadConstraint = {
/**
 * How many more pods a domain may hold than the emptiest.
 */
maxSkew: number,
/**
 * The node label whose values are the domains.
 */
topologyKey: string,
/**
 * `DoNotSchedule` or `ScheduleAnyway`.
 */
whenUnsatisfiable: string,
/**
 * The pods that are counted.
 */
labelSelector?: LabelSelector | null,
/**
 * With fewer domains, the emptiest counts as 0.
 */
minDomains?: number | null,
/**
 * `Ignore` also counts nodes that the pod's node selection rules out.
 */
nodeAffinityPolicy?: string | null,
/**
 * `Honor` leaves out nodes whose taints the pod does not tolerate.
 */
nodeTaintsPolicy?: string | null,
/**
 * Labels that counted pods must share with the pod.
 */
matchLabelKeys?: Array<string>, };

/**
 * Each sum stops at 2^63−1.
 */
export type Total = {
/**
 * Over all servers.
 */
count: Int,
/**
 * Over all servers.
 */
capacity: Int,
/**
 * Over the Allocated ones.
 */
allocatedCount: Int,
/**
 * Over the Allocated ones.
 */
allocatedCapacity: Int, };

/**
 * What a Fleet's or a GameServerSet's live servers add up to.
 */
export type Totals = {
/**
 * `Fleet` or `GameServerSet`.
 */
kind: string,
/**
 * Its namespace.
 */
namespace: string,
/**
 * Its name.
 */
name: string,
/**
 * How many live servers it has, in a sentence.
 */
summary: string,
/**
 * Further facts, each a sentence.
 */
details: Array<string>,
/**
 * Whether the news is good, bad or in doubt.
 */
verdict: AnswerVerdict,
/**
 * If the verdict is `unknown`, what the model gives.
 */
asSimulated: string | null,
/**
 * What is in doubt, and could change some part of the answer.
 */
unchecked: Array<Unchecked>,
/**
 * How many live servers the input has of it.
 */
servers: number,
/**
 * The counters of its template and of its servers.
 */
counters: Map<Total>,
/**
 * The same for lists. A list's count is its length.
 */
lists: Map<Total>,
/**
 * Over the Ready, Reserved and Allocated servers that carry players. Agones needs the PlayerTracking gate for this.
 */
players: Total | null,
/**
 * Where it is written.
 */
location: Location, };

/**
 * One draw, and the try that follows it.
 */
export type Try = {
/**
 * The tier drawn from.
 */
priority: number,
/**
 * Its untried clusters, each with its part of their weight.
 */
candidates: Map<number>,
/**
 * The one drawn.
 */
cluster: string,
/**
 * Its policies in that tier. If there are several, Agones uses any one.
 */
policies: Array<PolicyRef>,
/**
 * Whether the request ends here with a server.
 */
allocated: boolean,
/**
 * What the cluster does, in words.
 */
outcome: string, };

/**
 * Something that the input shows, that could overturn an answer, and that cannot be worked out.
 */
export type Unchecked = {
/**
 * The name by which `allow` accepts it, unless it is an error's.
 */
code: Code,
/**
 * What is in doubt, as a clause: "n1 has no size".
 */
text: string,
/**
 * What to paste or set to settle it.
 */
settledBy: string,
/**
 * How the real outcome could differ from the simulated one.
 */
couldBe: Direction,
/**
 * The parts of the answer that it is about. Empty for all of them.
 */
topics: Array<Topic>,
/**
 * Whether it counts. False once `allow` has accepted it.
 */
isDecisive: boolean,
/**
 * Where the input shows it.
 */
location: Location, };

/**
 * Objects of one kind that play no part, all for one reason.
 */
export type Unsimulated = {
/**
 * Their kind.
 */
kind: string,
/**
 * Why, as a sentence about one of them.
 */
reason: string,
/**
 * In input order.
 */
objects: Array<ObjectRef>,
/**
 * Where the first is written.
 */
location: Location, };

/**
 * The update that the input starts, or else one that changes nothing but the revision.
 */
export type Update = {
/**
 * Whether it hangs in any of the runs.
 */
hangs: boolean,
/**
 * Whether it completes in others.
 */
isBadLuck: boolean,
/**
 * Whether its `strategy` lets every old pod go before a new one is Ready.
 */
hasDowntime: boolean,
/**
 * Whether the input starts it: some running Pods are from another template.
 */
isApplied: boolean,
/**
 * How many new pods are Ready by the time that it completes or hangs.
 */
updated: number,
/**
 * The answer, in words.
 */
summary: string,
/**
 * What stops it, as a clause.
 */
limit: string | null,
/**
 * The scheduler's own sentence for the new pod that stays Pending, or the API server's for one that it refuses.
 */
event: string | null,
/**
 * The mildest remedy with which it has been played to its end, if there is one.
 */
fix: UpdateFix | null,
/**
 * That remedy in words, or else what to do about the cause.
 */
cure: string | null,
/**
 * What could still make it hang, and is not simulated.
 */
unchecked: string | null,
/**
 * What its new pods take to get their nodes.
 */
madeRoom: MadeRoom, };

/**
 * A remedy for an update that hangs.
 */
export type UpdateFix = "maxUnavailable" | "recreate" | "deletePods";

/**
 * Why one server was picked or was not.
 */
export type Verdict = {
/**
 * Its name.
 */
server: string,
/**
 * Its node.
 */
node: string,
/**
 * Whether the send got it.
 */
picked: boolean,
/**
 * One for each clause.
 */
checks: Array<Check>,
/**
 * The failing clause, or the deciding sort key.
 */
reason: string,
/**
 * Where it is written.
 */
location: Location, };

/**
 * A line of KubeBlocks releases.
 */
export type Version = "0.7" | "0.9" | "1.0";

/**
 * Some replicas of one workload that do not serve.
 */
export type Wait = {
/**
 * The workload, as `namespace/name`.
 */
workload: string,
/**
 * How many.
 */
pods: number,
/**
 * Whether a budget selects its pods.
 */
hasBudget: boolean,
/**
 * The first of them, if it has a pod that is Pending.
 */
pod: string | null,
/**
 * What stops them, as a clause.
 */
limit: string,
/**
 * The same in full.
 */
reason: string,
/**
 * The scheduler's own sentence, or the API server's.
 */
event: string | null, };

/**
 * The time that requests lose to clusters that refuse or hang.
 */
export type Waiting = {
/**
 * The share of requests that wait at all.
 */
share: number,
/**
 * The mean wait of those.
 */
meanSeconds: number,
/**
 * The wait when every slow cluster within reach fails.
 */
longestSeconds: number, };

/**
 * Kubernetes' `PreferredSchedulingTerm`.
 */
export type WeightedNodeTerm = {
/**
 * From 1 to 100.
 */
weight: number,
/**
 * The nodes that get the weight.
 */
preference: NodeSelectorTerm, };

/**
 * Kubernetes' `WeightedPodAffinityTerm`.
 */
export type WeightedPodTerm = {
/**
 * From 1 to 100.
 */
weight: number,
/**
 * The pods that each count with this weight.
 */
podAffinityTerm: PodAffinityTerm, };
