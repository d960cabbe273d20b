//! What holds for every timeline.

use proptest::prelude::*;

use crate::fleets::*;
use crate::support::*;

const SHARING: &str =
    "selectors: [{gameServerState: Allocated}, {}], counters: {rooms: {action: Increment, amount: 1}}";

fn any_fleet() -> impl Strategy<Value = String> {
    let strategy =
        prop_oneof![Just(""), Just("strategy: {type: Recreate}"), Just("strategy: {rollingUpdate: {maxSurge: 1}}")];
    let scaler = prop_oneof![
        Just(String::new()),
        (1..40).prop_map(|size| autoscaler(&buffer(size, "maxReplicas: 120"))),
        (1..80).prop_map(|size| autoscaler(&buffer(format!("{size}%"), "minReplicas: 2, maxReplicas: 500"))),
        (1..80).prop_map(|size| autoscaler(&format!(
            "type: Counter, counter: {{key: rooms, bufferSize: {size}, maxCapacity: 900}}"
        ))),
    ];
    (0..60, strategy, scaler, any::<bool>()).prop_map(|(replicas, strategy, scaler, shares)| {
        let request = if shares { request(SHARING) } else { String::new() };
        fleet_of(&format!("replicas: {replicas}, {MARKS}, {strategy}"), ROOMS) + &scaler + &request
    })
}

/// The inside of a `timeline` of five minutes.
fn any_settings() -> impl Strategy<Value = String> {
    let point = (0..300, 0..90).prop_map(|(at, rate)| format!("{{at: {at}s, perMinute: {rate}}}"));
    let rollout = prop::option::of((0..300, any::<bool>()));
    (prop::collection::vec(point, 1..4), 1..40, 1..200, rollout).prop_map(|(points, startup, length, rollout)| {
        let rollout = rollout.map_or("null".to_owned(), |(at, broken)| format!("{{at: {at}s, broken: {broken}}}"));
        format!(
            "duration: 5m, startup: {startup}s, match: {length}s, rollout: {rollout}, arrivals: [{}]",
            points.join(", ")
        )
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_request_is_served_unserved_or_still_waiting(
        fleet in any_fleet(), settings in any_settings(), random: bool, capacity in 0..80, availability in 0.0..1.0, lost in 0..300,
        retry in 0..60,
    ) {
        let regions = region("eu", 1, 3) + &region("us", 1, 1) + &region("asia", 2, 1);
        let clusters = format!("clusters: {{eu: {{capacity: {capacity}}}, us: {{availability: {availability}}}}}");
        let outages = format!("outages: [{{cluster: asia, at: {lost}s, for: 1m}}]");
        let played = timeline(&(fleet + &regions), &format!("{clusters}, timeline: {{{settings}, {outages}, retry: {retry}s, random: {random}}}"));
        let served: usize = played.clusters.iter().map(|(_, part)| part.served).sum();
        prop_assert_eq!(served + played.unserved + played.waiting, played.requests);
        prop_assert!(played.clusters.get("eu").unwrap().peak_servers <= capacity as usize);
    }

    #[test]
    fn each_served_request_holds_one_server_for_one_match(size in 1..40_i64, rate in 1..90_i64, length in 1..200_u32) {
        let spec = |duration: u32| steady(rate, &format!("duration: {duration}s, match: {length}s, samples: [{duration}]"));
        let [earlier, later] = [300 - length, 300].map(|duration| timeline(&scaled(size), &spec(duration)));
        prop_assert_eq!(later.every[0].allocated, (later.requests - later.unserved) - (earlier.requests - earlier.unserved));
    }

    #[test]
    fn one_cluster_behind_one_policy_is_the_fleet_alone(fleet in any_fleet(), settings in any_settings(), random: bool) {
        let spec = format!("timeline: {{{settings}, random: {random}}}");
        let alone = timeline(&fleet, &spec);
        let mut routed = timeline(&(fleet + &region("eu", 1, 1)), &spec);
        prop_assert_eq!(routed.clusters.keys().collect::<Vec<_>>(), ["eu"]);
        routed.clusters = alone.clusters.clone();
        prop_assert_eq!(routed, alone);
    }
}
