//! The engine's laws, which need a look at every second.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Timeline;
use super::engine::{NODE, Spent, TimelineRun};
use super::setup::Setup;
use crate::input::{File, World};
use crate::scenario::Scenario;

fn manifests(buffer: i64, scheduling: &str) -> String {
    let fleet = |name: &str, cpu: u32| {
        format!(
            "{{apiVersion: agones.dev/v1, kind: Fleet, metadata: {{name: {name}}}, spec: {{scheduling: {scheduling}, template: {{spec: \
            {{template: {{spec: {{containers: [{{name: a, image: a, resources: {{requests: {{cpu: {cpu}}}}}}}]}}}}}}}}}}}}\n---\n\
            {{apiVersion: autoscaling.agones.dev/v1, kind: FleetAutoscaler, metadata: {{name: {name}}}, spec: {{fleetName: {name}, \
            policy: {{type: Buffer, buffer: {{bufferSize: {buffer}, maxReplicas: 200}}}}}}}}\n---\n\
            {{apiVersion: allocation.agones.dev/v1, kind: GameServerAllocation, metadata: {{name: {name}}}, spec: \
            {{multiClusterSetting: {{enabled: true}}, selectors: [{{matchLabels: {{agones.dev/fleet: {name}}}}}, {{}}]}}}}\n---\n"
        )
    };
    let policy = |name: &str, priority: u32| {
        format!(
            "{{apiVersion: multicluster.agones.dev/v1, kind: GameServerAllocationPolicy, metadata: {{name: {name}}}, spec: {{priority: \
            {priority}, weight: 1, connectionInfo: {{clusterName: {name}, namespace: default, secretName: s, allocationEndpoints: [{name}]}}}}}}\n---\n"
        )
    };
    let node = "{apiVersion: v1, kind: Node, metadata: {name: gs}, status: {allocatable: {cpu: 16, memory: 9Gi, pods: 99}}}\n---\n";
    [fleet("duel", 1), fleet("raid", 3), policy("eu", 1), policy("us", 2), policy("asia", 2), node.to_owned()].concat()
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_is_lost_and_no_cluster_holds_more_than_its_room(
        buffer in 1..60_i64, scheduling in "Packed|Distributed", capacity in 0..150_i64, nodes in 0..12_i64,
        provision in 0..200, retry in 0..90, rate in 1..120, availability in 0.5..1.0, ship in 0..12, broken: bool,
    ) {
        let load = |name: &str| format!("{{request: {name}, arrivals: [{{perMinute: {rate}}}, {{at: 6m, perMinute: 2.5}}]}}");
        let spec = format!(
            "clusters: {{eu: {{capacity: {capacity}}}, us: {{availability: {availability}}}}}, \
            nodes: {{pools: [{{like: gs, max: {nodes}, provision: {provision}s, idle: 10s}}]}}, \
            timeline: {{duration: 10m, match: {{min: 20s, mean: 1m, max: 3m}}, retry: {retry}s, loads: [{}, {}], \
            rollout: {{at: {ship}m, broken: {broken}}}, outages: [{{cluster: eu, at: 4m, for: 90s}}]}}",
            load("duel"),
            load("raid")
        );
        let text = manifests(buffer, &scheduling) + &format!("{{apiVersion: allocsim/v1, kind: Scenario, spec: {{{spec}}}}}");
        let world = World::new(&[File::read("", text)], None);
        let what_if = Scenario::followed(&world.store, None).what_if::<Timeline>().unwrap();
        let spent = Spent::default();
        let setup = Setup::new(&world.store, what_if, what_if.timeline.as_ref().unwrap(), &spent, &mut Default::default());
        let model = &setup.unwrap().model;
        let mut watch = |run: &TimelineRun| {
            for state in &run.states {
                assert_eq!(state.journal.made - state.journal.gone, state.servers() + state.pending(), "at {}", run.now());
            }
            for (stream, tally) in run.tally.streams.iter().enumerate() {
                assert_eq!(tally.requests, tally.served.iter().sum::<i64>() + tally.unserved.total() + run.waiting(stream));
            }
            for (cluster, room) in model.clusters.iter().zip(&run.rooms) {
                let [duel, raid] = [0, 1].map(|fleet| run.states[cluster.copies.start + fleet].servers());
                assert!(duel + raid <= cluster.capacity.unwrap_or(i64::MAX));
                // Beside the sidecars, a node holds 15 of the one or 5 of the other.
                assert!(duel + 3 * raid <= 15 * room.groups[0].count && room.groups[0].count <= nodes, "at {}", run.now());
            }
        };
        let mut run = TimelineRun::new(model, 0).unwrap();
        run.play(model, model.duration, &mut watch).unwrap();
        prop_assert_eq!(&model.clusters[0].node_groups[0].shares, &[NODE / 15, NODE / 5]);
        prop_assert!(run.tally.streams.iter().all(|stream| stream.requests > 0));
    }
}
