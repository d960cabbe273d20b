//! Bounds that keep every answer quick. Past one, the Report holds a finding that names it.

/// Bytes of input, over all files.
pub const INPUT_BYTES: usize = 128 << 20;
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

/// Clusters in one routing.
pub const CLUSTERS: usize = 256;
/// Cells of the cluster-by-position tables, over all routings.
pub const ROUTING_CELLS: usize = 4 * CLUSTERS * CLUSTERS;
/// Requests times the policies of their namespace, over all routings.
pub const POLICY_CHECKS: usize = 200_000;
/// Cost of sampling, over all routings; one draw in a narrow tier costs 1.
pub const DRAWS: usize = 300_000_000;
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
pub const REPLICAS: usize = 10_000;
/// Rules times (nodes, for each replica, and running pods), over all workloads.
pub const PLACEMENT_CHECKS: usize = 400_000_000;
/// Nodes listed in one workload's placement.
pub const LISTED_NODES: usize = 200;
/// Conditions in the merged rules of all KubeBlocks components.
pub const MERGED_RULES: usize = 200_000;

/// Scenarios whose expectations are checked together.
pub const SCENARIOS: usize = 32;
/// Entries in one Scenario's `expect` list.
pub const EXPECTATIONS: usize = 200;
