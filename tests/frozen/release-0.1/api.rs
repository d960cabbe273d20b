//! A program that names every public item of release 0.1, with its type. It must compile against every later release.

#![allow(clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};

use allocsim::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

trait Plain: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

trait Data: Plain + Clone + PartialEq + Serialize + DeserializeOwned {}
impl<T: Plain + Clone + PartialEq + Serialize + DeserializeOwned> Data for T {}

macro_rules! fields {
    ($owner:ty { $($field:ident: $type:ty),+ }) => {
        $(let _: fn($owner) -> $type = |owner| owner.$field;)+
    };
}

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    }};
}

#[rustfmt::skip]
const _: fn() = || {
    fields!(kube::Affinity {
        node_affinity: Option<kube::NodeAffinity>, pod_affinity: Option<kube::PodAffinity>,
        pod_anti_affinity: Option<kube::PodAffinity>
    });
    implements!(kube::Affinity: Data + Default);
    fields!(kube::NodeAffinity { required: Option<kube::NodeSelector>, preferred: Vec<kube::WeightedNodeTerm> });
    implements!(kube::NodeAffinity: Data + Default);
    fields!(kube::NodeSelector { node_selector_terms: Vec<kube::NodeSelectorTerm> });
    implements!(kube::NodeSelector: Data + Default);
    fields!(kube::NodeSelectorTerm {
        match_expressions: Vec<kube::Requirement>, match_fields: Vec<kube::Requirement>
    });
    implements!(kube::NodeSelectorTerm: Data + Default);
    fields!(kube::PodAffinity { required: Vec<kube::PodAffinityTerm>, preferred: Vec<kube::WeightedPodTerm> });
    implements!(kube::PodAffinity: Data + Default);
    fields!(kube::PodAffinityTerm {
        label_selector: Option<kube::LabelSelector>, namespaces: Vec<String>, topology_key: String,
        namespace_selector: Option<kube::LabelSelector>, match_label_keys: Vec<String>,
        mismatch_label_keys: Vec<String>
    });
    implements!(kube::PodAffinityTerm: Data + Default);
    fields!(kube::WeightedNodeTerm { weight: i32, preference: kube::NodeSelectorTerm });
    implements!(kube::WeightedNodeTerm: Data);
    fields!(kube::WeightedPodTerm { weight: i32, pod_affinity_term: kube::PodAffinityTerm });
    implements!(kube::WeightedPodTerm: Data);
    let _: [kube::Origin; 4] = [kube::Origin::Cluster, kube::Origin::Component, kube::Origin::DataPlane, kube::Origin::Workload];
    let _: fn(kube::Origin) -> &'static str = kube::Origin::label;
    implements!(kube::Origin: Data + Copy + Default + Eq);
    fields!(kube::LabelSelector { match_labels: kube::Labels, match_expressions: Vec<kube::Requirement> });
    let _: fn(&kube::LabelSelector, &kube::Labels) -> bool = kube::LabelSelector::matches;
    implements!(kube::LabelSelector: Data + Default + Display);
    fields!(kube::Requirement { key: String, operator: String, values: Vec<String> });
    implements!(kube::Requirement: Data + Display);
    fields!(kube::TopologySpreadConstraint {
        max_skew: i32, topology_key: String, when_unsatisfiable: String, label_selector: Option<kube::LabelSelector>,
        min_domains: Option<i32>, node_affinity_policy: Option<String>, node_taints_policy: Option<String>,
        match_label_keys: Vec<String>
    });
    implements!(kube::TopologySpreadConstraint: Data + Default);
    fields!(kube::Toleration {
        key: String, operator: String, value: String, effect: String, toleration_seconds: Option<Int>
    });
    implements!(kube::Toleration: Data);
    let _: fn(kube::Labels) -> Map<String> = |same| same;
};

#[rustfmt::skip]
const _: fn() = || {
    fields!(agones::Allocation {
        namespace: String, request: String, summary: String, order: String, random: bool, picks: Vec<Option<String>>,
        candidates: Vec<String>, after: Map<agones::ServerState>, batch_size: usize, tally: agones::Tally,
        one_at_a_time: Option<agones::Tally>, clauses: Vec<String>, verdicts: Vec<agones::Verdict>, location: Location
    });
    implements!(agones::Allocation: Data);
    fields!(agones::Check { holds: bool, found: String });
    implements!(agones::Check: Data);
    fields!(agones::Tally {
        served: usize, nothing_matches: usize, taken_in_batch: usize, servers: usize, opened: usize, nodes: usize
    });
    let _: fn(&agones::Tally) -> String = agones::Tally::summary;
    implements!(agones::Tally: Data);
    fields!(agones::Verdict {
        server: String, node: String, picked: bool, checks: Vec<agones::Check>, reason: String, location: Location
    });
    implements!(agones::Verdict: Data);
    fields!(agones::AllocationOverflow { labels: kube::Labels, annotations: kube::Labels });
    let _: fn(kube::Labels, kube::Labels) -> agones::AllocationOverflow = agones::AllocationOverflow::new;
    let _: fn(&agones::AllocationOverflow, &kube::Labels, &kube::Labels) -> bool = agones::AllocationOverflow::matches;
    let _: fn(&agones::AllocationOverflow, &mut kube::Labels, &mut kube::Labels) = agones::AllocationOverflow::apply;
    implements!(agones::AllocationOverflow: Data);
    fields!(agones::CandidateShift { request: String, before: usize, after: usize });
    let _: fn(&agones::CandidateShift) -> String = agones::CandidateShift::summary;
    implements!(agones::CandidateShift: Data);
    fields!(agones::MarkReason { name: String, node: String, keys: String, lacks: Vec<String> });
    implements!(agones::MarkReason: Data);
    fields!(agones::Metadata { labels: kube::Labels, annotations: kube::Labels });
    implements!(agones::Metadata: Data);
    fields!(agones::Overflow {
        kind: String, namespace: String, name: String, summary: String, sum: String, order: String,
        marks: agones::AllocationOverflow, scaled: String, scaled_replicas: usize, replicas: usize, allocated: usize,
        overflow: usize, matched: usize, rest: Vec<String>, marked: Vec<String>, tied: Vec<String>,
        reasons: Vec<agones::MarkReason>, after: Map<agones::Metadata>, candidates: Vec<agones::CandidateShift>,
        location: Location
    });
    implements!(agones::Overflow: Data);
    let _: fn(&mut agones::ClusterIterator) = agones::ClusterIterator::restart;
    implements!(agones::ClusterIterator: Plain + Iterator<Item = String>);
    fields!(agones::ClusterOdds {
        position: Vec<f64>, served: f64, tried: f64, sampled_position: Vec<usize>, sampled_served: usize,
        availability: f64, failure: agones::Failure, capacity: Option<Int>
    });
    let _: fn(&agones::ClusterOdds) -> bool = agones::ClusterOdds::can_be_tried;
    implements!(agones::ClusterOdds: Data);
    let _: [agones::Failure; 3] = [agones::Failure::Full, agones::Failure::Refusing, agones::Failure::Hanging];
    let _: &[agones::Failure] = agones::Failure::ALL;
    let _: fn(agones::Failure) -> &'static str = agones::Failure::as_str;
    let _: fn(agones::Failure) -> f64 = agones::Failure::seconds;
    implements!(agones::Failure: Data + Copy + Default + Eq);
    fields!(agones::Fill {
        capacity: Option<Int>, served: usize, first_request: Option<usize>, full_at: Option<usize>, series: Vec<usize>
    });
    implements!(agones::Fill: Data + Default);
    fields!(agones::Gain { cluster: String, before: f64, after: f64 });
    implements!(agones::Gain: Data);
    fields!(agones::Loss { cluster: String, load: f64, gains: Vec<agones::Gain>, unserved: f64 });
    implements!(agones::Loss: Data);
    fields!(agones::Member {
        cluster: String, weight: Int, share: f64, set_aside: Option<String>, policies: Vec<agones::PolicyRef>
    });
    implements!(agones::Member: Data);
    fields!(agones::PolicyRef {
        name: String, weight: Int, endpoints: Vec<String>, target_namespace: String, location: Location
    });
    let _: fn(&agones::PolicyRef) -> String = agones::PolicyRef::destination;
    implements!(agones::PolicyRef: Data);
    fields!(agones::Routing {
        namespace: String, request: Option<String>, summary: String, clusters: Map<agones::ClusterOdds>,
        order: Vec<String>, unserved: f64, exact: bool, tiers: Vec<agones::Tier>, waiting: agones::Waiting,
        sample: agones::Sample, trace: Vec<agones::Try>, losses: Vec<agones::Loss>, surge: Option<agones::Surge>,
        location: Location
    });
    let _: fn(&agones::Routing) -> String = agones::Routing::loss_summary;
    implements!(agones::Routing: Data);
    fields!(agones::Sample { trials: usize, seed: Int, unserved: usize });
    implements!(agones::Sample: Data);
    fields!(agones::Surge {
        summary: String, requests: usize, clusters: Map<agones::Fill>, unserved: usize, first_unserved: Option<usize>,
        sent: Vec<usize>
    });
    implements!(agones::Surge: Data + Default);
    fields!(agones::Tier { priority: i32, members: Vec<agones::Member> });
    implements!(agones::Tier: Data);
    fields!(agones::Try {
        priority: i32, candidates: Map<f64>, cluster: String, policies: Vec<agones::PolicyRef>, allocated: bool,
        outcome: String
    });
    implements!(agones::Try: Data);
    fields!(agones::Waiting { share: f64, mean_seconds: f64, longest_seconds: f64 });
    let _: fn(&agones::Waiting) -> Option<String> = agones::Waiting::summary;
    implements!(agones::Waiting: Data);
    fields!(agones::Counter { count: Int, capacity: Int });
    implements!(agones::Counter: Data + Copy + Default);
    fields!(agones::List { capacity: Int, values: Vec<String> });
    implements!(agones::List: Data);
    fields!(agones::ServerState {
        state: String, labels: kube::Labels, annotations: kube::Labels, counters: Map<agones::Counter>,
        lists: Map<agones::List>
    });
    implements!(agones::ServerState: Data);
    fields!(agones::Total { count: Int, capacity: Int, allocated_count: Int, allocated_capacity: Int });
    implements!(agones::Total: Data + Default);
    fields!(agones::Totals {
        kind: String, namespace: String, name: String, servers: usize, counters: Map<agones::Total>,
        lists: Map<agones::Total>, players: Option<agones::Total>, location: Location
    });
    implements!(agones::Totals: Data);
    let _: &str = agones::VERSION;
};

#[rustfmt::skip]
const _: fn() = || {
    let _: &str = federation::ANNOTATION;
    let _: fn(&str) -> Result<Vec<String>, String> = federation::read_targets;
    fields!(federation::Federation {
        kind: String, namespace: String, name: String, targets: Option<Vec<String>>, selected: Vec<String>,
        excluded: Vec<String>, annotation: Option<String>, members: Vec<String>, summary: String, location: Location
    });
    implements!(federation::Federation: Data);
};

#[rustfmt::skip]
const _: fn() = || {
    let _: &str = kubeblocks::HELM_AFFINITY;
    let _: &str = kubeblocks::HELM_TOLERATIONS;
    let _: fn(kube::Affinity, &kube::Affinity) -> kube::Affinity = kubeblocks::merge_affinity;
    fields!(kubeblocks::Merge {
        version: kubeblocks::Version, guessed: Option<String>, note: Option<String>,
        settings: Vec<kubeblocks::Setting>, data_plane_affinity: String, data_plane_tolerations: String
    });
    let _: fn(&kubeblocks::Merge) -> String = kubeblocks::Merge::version_summary;
    implements!(kubeblocks::Merge: Data);
    fields!(kubeblocks::Setting {
        origin: kube::Origin, field: String, value: String, unused: Option<String>, location: Location
    });
    implements!(kubeblocks::Setting: Data);
    let _: [kubeblocks::Version; 3] = [kubeblocks::Version::V0_7, kubeblocks::Version::V0_9, kubeblocks::Version::V1_0];
    let _: &[kubeblocks::Version] = kubeblocks::Version::ALL;
    let _: fn(kubeblocks::Version) -> &'static str = kubeblocks::Version::as_str;
    implements!(kubeblocks::Version: Data + Copy + Eq);
};

#[rustfmt::skip]
const _: fn() = || {
    fields!(scheduling::NodeTerm { origin: kube::Origin, all_of: Vec<String>, location: Option<Location> });
    implements!(scheduling::NodeTerm: Data);
    fields!(scheduling::Rule { text: String, hard: bool, origin: kube::Origin, location: Option<Location> });
    implements!(scheduling::Rule: Data);
    fields!(scheduling::Scheduling {
        kind: String, namespace: String, name: String, component: Option<String>, summary: String, replicas: usize,
        affinity: kube::Affinity, topology_spread_constraints: Vec<kube::TopologySpreadConstraint>,
        tolerations: Vec<kube::Toleration>, node_selector: kube::Labels, yaml: String, rules: Vec<scheduling::Rule>,
        node_terms: Vec<scheduling::NodeTerm>, refused: bool, kubeblocks: Option<kubeblocks::Merge>,
        placement: Option<scheduling::Placement>, location: Location
    });
    let _: fn(&scheduling::Scheduling) -> bool = scheduling::Scheduling::is_of_interest;
    let _: fn(&scheduling::Scheduling) -> String = scheduling::Scheduling::full_name;
    implements!(scheduling::Scheduling: Data);
    fields!(scheduling::PlacedNode { name: String, zone: Option<String>, feasible: bool, replicas: Vec<usize> });
    implements!(scheduling::PlacedNode: Data);
    fields!(scheduling::Placement {
        feasible: Vec<String>, schedulable: usize, pending: usize, pending_reason: Option<String>, tied: usize,
        nodes: Vec<scheduling::PlacedNode>, more_nodes: usize
    });
    implements!(scheduling::Placement: Data);
};

#[rustfmt::skip]
const _: fn() = || {
    implements!(Int: Data + Copy + Default + Display + Eq + Ord + PartialOrd);
    fields!(Location { file: String, line: u32, column: u32, end_line: u32, end_column: u32 });
    implements!(Location: Data + Default);
    let _: for<'a> fn(&'a Map<String>, &str) -> Option<&'a String> = Map::get;
    let _: fn(&Map<String>) -> usize = Map::len;
    let _: fn(&Map<String>) -> bool = Map::is_empty;
    implements!(Map<String>: Data + Default + Eq + FromIterator<(&'static str, &'static str)>);
    let _: fn(&str) -> Option<Code> = Code::parse;
    let _: fn(&str) -> Result<Code, String> = Code::parse_allowed;
    let _: &[Code] = Code::ALL;
    let _: fn(Code) -> &'static str = Code::as_str;
    let _: fn(Code) -> Severity = Code::severity;
    let _: fn(Code) -> &'static str = Code::topic;
    let _: fn(Code) -> &'static str = Code::explanation;
    let _: fn(Code) -> &'static str = Code::cure;
    implements!(Code: Data + Copy + Eq);
    fields!(Diagnostic {
        severity: Severity, code: Code, message: String, cure: String, kind: Option<String>,
        namespace: Option<String>, name: Option<String>, path: Option<String>, file: String, line: u32, column: u32,
        end_line: u32, end_column: u32, fix: Option<Fix>
    });
    let _: fn(&Diagnostic) -> Location = Diagnostic::location;
    implements!(Diagnostic: Data);
    fields!(Fix { title: String, location: Location, text: String });
    implements!(Fix: Data);
    let _: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Info];
    let _: fn(Severity) -> &'static str = Severity::as_str;
    implements!(Severity: Data + Copy + Eq + Ord + PartialOrd);
    let _: usize = File::LIMIT;
    let _: fn(&File) -> &str = File::name;
    let _: fn(&File) -> &str = File::text;
    implements!(File: Plain + Clone);
    let _: fn(Vec<u8>) -> String = decode;
    fields!(Expected { scenario: String, claim: String, holds: bool, actual: String, location: Location });
    implements!(Expected: Data);
    fields!(ObjectRef { kind: String, namespace: String, name: String });
    implements!(ObjectRef: Data);
    fields!(Report {
        api_version: String, objects: Vec<ObjectRef>, diagnostics: Vec<Diagnostic>, scenarios: Vec<String>,
        scenario: Option<String>, expectations: Vec<Expected>, routing: Vec<agones::Routing>,
        allocations: Vec<agones::Allocation>, overflow: Vec<agones::Overflow>, totals: Vec<agones::Totals>,
        scheduling: Vec<scheduling::Scheduling>, federation: Vec<federation::Federation>
    });
    let _: fn(&Report) -> bool = Report::has_errors;
    implements!(Report: Data + Default);
    fields!(Options { scenario: Option<String>, allow: Vec<Code> });
    implements!(Options: Plain + Clone + Default);
    let _: fn(&str) -> Report = analyze;
    let _: fn(&[File], &Options) -> Report = simulate;
};

/// The items whose types cannot be written down.
#[test]
fn the_generic_functions_take_what_they_took() {
    let files = [File::read(String::from("a"), ""), File::read("b", String::new())];
    assert_eq!(files.each_ref().map(File::name), ["a", "b"]);
    assert_eq!(File::read_with_progress(String::new(), "c".to_owned(), &mut |_: f64| {}).text(), "c");

    let map: Map<Int> = [(String::from("a"), Int(1_i64))].into_iter().collect();
    assert_eq!((map.iter().len(), map.keys().len()), (1, 1));
    assert_eq!(map.iter().clone().next(), Some(("a", &Int(1))));
    assert_eq!(map.keys().clone().next(), Some("a"));

    assert_eq!(agones::ClusterIterator::new(vec![("a", 1_i32, 1_i64)], 1_u64).next(), Some("a".to_owned()));
    assert_eq!(federation::write_targets(&["a"]), federation::write_targets(&["a".to_owned()]));
}
