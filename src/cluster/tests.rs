//! The laws of the cluster's state, on the recorded clusters and under any events.

use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::answer::{Run, Seed};
use crate::input::{File, World};
use crate::kube::resources::{CPU, MEMORY};
use crate::kube::strategy::WorkloadStrategy;
use crate::kube::workload::{Controller, Workload};
use crate::placement::node_changes::make_copies;
use crate::placement::report::NodeCopies;
use crate::scheduler::{PodKey, WorkBudget};

static INPUTS: LazyLock<Vec<File>> = LazyLock::new(|| {
    let cases = [
        include_str!("../../tests/conformance/changes.jsonl"),
        include_str!("../../tests/conformance/oracle.jsonl"),
        include_str!("../../tests/conformance/drains.jsonl"),
        include_str!("../../tests/conformance/preemption.jsonl"),
    ];
    let input = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["input"].as_str().unwrap().to_owned();
    cases.into_iter().flat_map(str::lines).map(|line| File::read("", input(line))).collect()
});

/// The sort of an event, what it is about, and a number for it.
type DrawnEvent = (u8, Index, usize);

/// The arms of [`event`].
const SORTS: u8 = 16;

fn event<'a>(cluster: &Cluster<'a>, (sort, subject, number): DrawnEvent) -> ClusterEvent<'a> {
    let (workload, node) =
        (subject.index(cluster.inventory.workloads.len()), subject.index(cluster.snapshot.nodes.len()));
    let is_plain = cluster.info(workload).workload.ordinals().is_none();
    let (is_present, budgets) = (cluster.snapshot.present_nodes().contains(&node), cluster.indexes.budgets.all.len());
    let pod = cluster.snapshot.infos[node].pods.iter().copied().sorted().cycle().nth(number);
    match sort {
        0 if cluster.workload(workload).strategy.is_some() => ClusterEvent::Update(workload),
        1 if is_plain || number >= cluster.workload(workload).replicas => {
            ClusterEvent::Scale { workload, replicas: number }
        }
        2 if is_present => ClusterEvent::Lose(vec![node]),
        3 => ClusterEvent::ForceDeleteOn(vec![node]),
        4 if cluster.snapshot.nodes.iter().all(|node| node.copy_of.is_none()) => {
            let copies = NodeCopies { like: cluster.snapshot.nodes[node].name().to_owned(), count: number };
            ClusterEvent::AddNodes(
                cluster.indexes.added_nodes.alloc_extend(make_copies(&cluster.inventory.nodes, [&copies])),
            )
        }
        5 if is_present => ClusterEvent::Cordon(node),
        6 if is_present => ClusterEvent::DeleteNode(node),
        7 if pod.is_some() => ClusterEvent::Evict(pod.unwrap()),
        8 if pod.is_some() => ClusterEvent::ForceDelete(pod.unwrap()),
        9 if budgets > 0 => ClusterEvent::SetBudget(subject.index(budgets), None),
        10 => ClusterEvent::SetPools(vec![Pool { templates: vec![cluster.snapshot.nodes[node]], room: number }]),
        11 => ClusterEvent::Reseed(Seed(number as i64)),
        12 => ClusterEvent::FreeRoomOnly(workload),
        13 => ClusterEvent::Outage(cluster.snapshot.nodes[node].labels.clone()),
        14 if matches!(cluster.info(workload).workload.controller, Controller::Deployment) => {
            ClusterEvent::SetStrategy(workload, WorkloadStrategy::Recreate)
        }
        _ => ClusterEvent::DeleteStuckPods(workload),
    }
}

fn apply<'a>(cluster: &Cluster) -> ClusterEvent<'a> {
    ClusterEvent::Apply { order: (0..cluster.inventory.workloads.len()).collect(), seed: Seed(1) }
}

/// Where each pod is, and how it fares.
fn pods(cluster: &Cluster) -> Vec<String> {
    let all = (0..cluster.inventory.workloads.len()).flat_map(|id| cluster.pods_of(id));
    let describe = |(key, pod): (PodKey, &PodState)| {
        let phase = std::mem::discriminant(&pod.phase);
        format!("{:?}", (key, pod.slot, pod.revision, phase, pod.node, cluster.snapshot.pod(key).node))
    };
    all.map(describe).collect()
}

/// All of the state, in words that can be compared.
fn everything(cluster: &Cluster) -> String {
    let nodes = cluster.snapshot.infos.iter().map(|info| {
        (
            info.pods.iter().sorted().collect_vec(),
            [CPU, MEMORY].map(|name| info.requested(name)),
            info.ports.len(),
            info.is_lost,
        )
    });
    let workloads = (0..cluster.inventory.workloads.len()).map(|id| cluster.workload(id));
    let workloads = workloads.map(|own| (own.replicas, own.revision, own.old_replicas, own.failed_create.is_some()));
    let claims =
        cluster.snapshot.claims.all().iter().filter(|claim| claim.users > 0).map(|claim| (&claim.name, claim.users));
    let lists = (pods(cluster), nodes.collect_vec(), workloads.collect_vec(), claims.collect_vec());
    let allowed =
        (0..cluster.indexes.budgets.all.len()).map(|id| cluster.budget_status(id).unwrap().allowed).collect_vec();
    format!("{lists:?} {allowed:?} {:?} {:?}", cluster.views, cluster.quota_used())
}

/// By how much each node's pods exceed it, in CPU, in memory and in number.
fn excess(cluster: &Cluster) -> Vec<[i64; 3]> {
    let of_node = |node: usize| {
        let (info, Some(size)) = (&cluster.snapshot.infos[node], &cluster.snapshot.nodes[node].size) else {
            return [0; 3];
        };
        let [cpu, memory] = [CPU, MEMORY].map(|name| info.requested(name) - size.resources.get(name));
        [cpu, memory, info.pods.len() as i64 - size.pods as i64].map(|over| over.max(0))
    };
    (0..cluster.snapshot.nodes.len()).map(of_node).collect()
}

fn with_cluster(input: Index, check: impl FnOnce(&mut Cluster)) {
    let world = World::new(std::slice::from_ref(input.get(&INPUTS)), None);
    let written =
        world.store.all::<Workload>().into_iter().map(|own| DesiredWorkload { workload: own.clone(), merge: None });
    let extent = InventoryScope { makes_pods: true, is_workload: &|_| true };
    let inventory = Inventory::new(&world.store, written.collect(), &extent, &mut Run::default());
    let indexes = Indexes::new(&inventory);
    if !inventory.workloads.is_empty() {
        check(&mut Cluster::new(&inventory, &indexes, WorkBudget::new(u64::MAX)));
    }
}

fn choices() -> impl Strategy<Value = Vec<DrawnEvent>> {
    prop::collection::vec((0..SORTS, any::<Index>(), 0..9usize), 0..5)
}

proptest! {
    #![proptest_config(Config { cases: 800, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn settling_twice_changes_nothing(input: Index, choices in choices()) {
        with_cluster(input, |cluster| {
            cluster.play(&[apply(cluster)]).unwrap();
            for choice in choices {
                cluster.play(&[event(cluster, choice)]).unwrap();
            }
            let settled = pods(cluster);
            // Every controller gets another turn, and every Pending pod another try.
            cluster.play(&[ClusterEvent::AddNodes(&[]), apply(cluster)]).unwrap();
            assert_eq!(pods(cluster), settled);
        });
    }

    #[test]
    fn a_trial_leaves_no_trace(input: Index, choices in choices()) {
        with_cluster(input, |cluster| {
            let play = |cluster: &mut Cluster| {
                cluster.play(&[apply(cluster)]).unwrap();
                for &choice in &choices {
                    cluster.play(&[event(cluster, choice)]).unwrap();
                }
                everything(cluster)
            };
            let before = everything(cluster);
            let first = cluster.trial(play);
            assert_eq!(everything(cluster), before);
            assert_eq!(cluster.trial(play), first);
        });
    }

    #[test]
    fn no_node_is_given_more_than_it_has(input: Index, choices in choices()) {
        with_cluster(input, |cluster| {
            let as_exported = excess(cluster);
            let check = |cluster: &Cluster| {
                for (node, now) in excess(cluster).into_iter().enumerate() {
                    let allowed = as_exported.get(node).unwrap_or(&[0; 3]);
                    assert!(now.iter().zip(allowed).all(|(now, allowed)| now <= allowed), "{now:?} on node {node}");
                }
            };
            cluster.play(&[apply(cluster)]).unwrap();
            check(cluster);
            for choice in choices {
                cluster.play(&[event(cluster, choice)]).unwrap();
                check(cluster);
            }
        });
    }
}
