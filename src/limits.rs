//! Bounds that keep every answer quick. Past one, the Report holds a finding that names it.

/// Bytes of input, over all files. A browser holds several copies of them.
pub const INPUT_BYTES: usize = if cfg!(target_family = "wasm") { 128 << 20 } else { 1 << 30 };
/// Objects, over all files. Kubernetes' own ceiling of 150,000 Pods fits, each with a claim and a volume.
pub const OBJECTS: usize = 500_000;
/// Levels of nesting in a document.
pub const NESTING: usize = 200;
/// Values that aliases stand for, in one file.
pub const ALIASED_VALUES: usize = 1_000_000;
/// Values in one object. The API server itself refuses an object of more than 3 MB.
pub const OBJECT_VALUES: usize = 4_000_000;
/// Bytes of one file that are parsed again, because our parser is stricter than kubectl's.
pub const RESPELT_BYTES: usize = 64 << 20;
/// Findings listed for one code.
pub const FINDINGS_PER_CODE: usize = 200;
/// Fields listed for one changed object.
pub const CHANGED_FIELDS: usize = 50;

/// Clusters in one routing.
pub const CLUSTERS: usize = 256;
/// Cells of the cluster-by-position tables, over all routings.
pub const ROUTING_CELLS: usize = 4 * CLUSTERS * CLUSTERS;
/// Requests times the policies of their namespace, over all routings.
pub const POLICY_CHECKS: usize = 200_000;
/// Cost of sampling, over all routings; one draw in a narrow tier costs 1.
pub const DRAWS: usize = 300_000_000;
/// The same for playing a surge again without each cluster.
pub const LOSS_DRAWS: usize = 40_000_000;
/// A Scenario's `trials`.
pub const TRIALS: i64 = 10_000_000;
/// A Scenario's `surge`.
pub const SURGE: i64 = 1_000_000;

/// A Scenario's `requests`.
pub const REQUESTS: i64 = 100_000;
/// A Scenario's `batchSize`. Past it, Agones' own result is a race.
pub const BATCH_SIZE: i64 = 100;
/// Clauses and actions times sends and the servers of their namespace, over all GameServerAllocations.
pub const SELECTOR_CHECKS: usize = 50_000_000;
/// Names and servers' values in the Report's `allocations`, and again in its `overflow`.
pub const LISTED_VALUES: usize = 2_000_000;

/// Replicas placed for one workload.
pub const REPLICAS: usize = 100_000;
/// Replicas over all workloads. One with claims or labels of its own counts for more.
pub const ALL_REPLICAS: usize = 1_000_000;
/// Rules times nodes, for each replica that is placed, plus the running pods that its rules select.
pub const PLACEMENT_CHECKS: u64 = 5_000_000_000;
/// Nodes times replicas up to which updates, losses and advice are worked out without being asked for.
pub const UNASKED_CLUSTER: u64 = 1_000_000;
/// Nodes times replicas up to which the placement is drawn several times, to see whether luck matters.
pub const REDRAWN_CLUSTER: u64 = 5_000;
/// The feasible nodes after which the search for the node of a pod that replaces another stops. It is upstream's least.
pub const SAMPLED_NODES: usize = 100;
/// Room is short if some replica has no more feasible nodes than this.
pub const NARROW_CHOICE: usize = 8;
/// The checks of one placement up to which it is drawn several times in a larger cluster, if room is short.
pub const REDRAWN_CHECKS: u64 = 5_000_000;
/// The checks that each question may take without being asked for.
pub const UNASKED_CHECKS: u64 = 300_000_000;
/// The checks for finding the pods of all PodDisruptionBudgets. One pod under one budget takes about 80.
pub const BUDGET_CHECKS: u64 = 400_000_000;
/// Nodes up to which each is drained without being asked for, in a cluster that is small by `UNASKED_CLUSTER` too.
pub const UNASKED_DRAINS: usize = 200;
/// The same without a budget, a PriorityClass, a bare Pod or an unreachable Node.
pub const UNASKED_PLAIN_DRAINS: usize = 50;
/// The checks that further draws of a drain may always take.
pub const REDRAWN_DRAIN_CHECKS: u64 = 5_000_000;
/// The same for playing its fixes.
pub const DRAIN_ADVICE_CHECKS: u64 = 60_000_000;
/// The nodes past a blocked one that a fix is played for.
pub const NODES_AFTER_FIX: usize = 50;
/// Nodes listed in one workload's placement.
pub const LISTED_NODES: usize = 200;
/// Nodes times workloads up to which a placement lists nodes that get no replica.
pub const LISTED_EMPTY_NODES: u64 = 50_000;
/// Nodes times workloads up to which `feasible` and `best` are whole.
pub const LISTED_NAMES: u64 = 500_000;
/// Copies in a Scenario's `nodes.add`, in all, and a pool's `max`.
pub const ADDED_NODES: usize = 5_000;
/// Items of that list, and of `nodes.pools`.
pub const ADDED_SORTS: usize = 100;
/// LimitRanges in one namespace, and values in each.
pub const LIMIT_RANGES: usize = 8;
pub const LIMIT_RANGE_VALUES: usize = 32;
/// Values in the ResourceQuotas of one namespace.
pub const QUOTA_VALUES: usize = 200;
/// Conditions in the merged rules of all KubeBlocks components.
pub const MERGED_RULES: usize = 200_000;

/// Scenarios whose expectations are checked together.
pub const SCENARIOS: usize = 32;
/// The work of all Scenarios after which no further one is started. Natively, that is at most about half a minute.
pub const WORK: u64 = 30_000_000_000;
/// Entries in one Scenario's `expect` list.
pub const EXPECTATIONS: usize = 200;

/// The rows of a CSV, and its columns.
pub const CSV_ROWS: usize = 1_000_000;
pub const CSV_COLUMNS: usize = 256;

/// The seconds of a timeline.
pub const TIMELINE_SECONDS: u32 = 7 * 24 * 60 * 60;
/// The requests of one load.
pub const TIMELINE_REQUESTS: i64 = 100_000_000;
/// A Fleet's replicas in one cluster of a timeline.
pub const TIMELINE_REPLICAS: i64 = 100_000;
/// Items in each of a timeline's lists.
pub const TIMELINE_POINTS: usize = 20_000;
/// Items in its `loads`.
pub const TIMELINE_LOADS: usize = 64;
/// The work of one run. One second of one Fleet in one cluster is about one step.
pub const TIMELINE_STEPS: u64 = 60_000_000;
/// Up to this many in one run, a timeline is played without each cluster, and a plan is made if it is asked for.
pub const PLANNED_STEPS: u64 = 30_000_000;
/// Up to this many, an expectation that fails gets a plan too.
pub const UNASKED_PLAN_STEPS: u64 = 500_000;
/// Entries in an autoscaler's Chain.
pub const CHAIN_ENTRIES: usize = 200;
/// The requests that are searched for one that asks for a Fleet's servers.
pub const MATCHMAKERS: usize = 1_000;
