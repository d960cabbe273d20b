//! The controls of requests, clusters and sample servers, and what the answers say of them.

use allocsim::analyze;
use allocsim::workbench::features::request::{FreeRoom, Increment, RequestControl, RequestForm};
use allocsim::workbench::features::totals::{Population, SampleServers, ServerRow};
use allocsim::workbench::features::{self, Detail, DetailQuery, SampleObjects, labels, routing};
use allocsim::workbench::{Edit, Target};
use proptest::prelude::*;

use crate::support::told;
use crate::support::*;

fn target() -> Target {
    Target::new("GameServerAllocation", "default", "join")
}

#[track_caller]
fn after(text: &str, control: RequestControl) -> String {
    apply(text, Edit::Control(target(), features::Control::Request(control)))
}

fn form(text: &str) -> RequestForm {
    let Some(Detail::Request(form)) = detail(text, DetailQuery::Request(target())) else { panic!("no form") };
    form
}

fn titles(text: &str) -> Vec<String> {
    form(text).selectors.into_iter().map(|selector| selector.title).collect()
}

fn servers() -> String {
    server("a, labels: {mode: duel}", "Ready", "n1, counters: {rooms: {count: 0, capacity: 4}}")
        + &server("b", "Allocated", "n2, counters: {rooms: {count: 3, capacity: 4}}")
}

fn pick(text: &str) -> Option<String> {
    analyze(text).allocations[0].picks[0].clone()
}

#[test]
fn selectors_are_edited_in_whichever_form_they_are_written() {
    for spec in ["", "selectors: [{}]", "required: {}", "preferred: [{}], required: {gameServerState: Ready}"] {
        let text = after(&(request(spec) + &servers()), RequestControl::State { selector: 0, takes_allocated: true });
        assert_eq!(pick(&text).as_deref(), Some("b"), "{text}");
        let room = form(&text).selectors.remove(0).free.remove(0);
        let free = |least| RequestControl::Free { selector: 0, room: FreeRoom { least, ..room.clone() } };
        assert_ne!(pick(&after(&text, free(Some(2)))).as_deref(), Some("b"), "{text}");
        assert_eq!(pick(&after(&after(&text, free(Some(2))), free(None))).as_deref(), Some("b"));
        let labelled =
            after(&text, RequestControl::Labels { selector: 0, labels: labels::parse("mode=duel").unwrap() });
        assert_ne!(pick(&labelled).as_deref(), Some("b"), "{labelled}");
    }
}

#[test]
fn a_request_can_use_up_room() {
    let selectors = "selectors: [{gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}]";
    let text = request(selectors) + &servers() + &scenario("requests: 3");
    let adding = |amount| RequestControl::Increment(Increment { key: "rooms".to_owned(), amount });
    let counting = after(&text, adding(Some(1)));
    assert_eq!([&text, &counting].map(|text| analyze(text).allocations[0].tally.served), [3, 1]);
    assert_eq!(form(&counting).increments[0].amount, Some(1));
    assert_eq!(after(&counting, adding(None)), text);
}

#[test]
fn selectors_are_added_and_removed() {
    for (spec, wanted) in [
        ("", &["selector #1", "selector #2"][..]),
        ("selectors: [{gameServerState: Ready}]", &["selector #1", "selector #2"]),
        ("required: {matchLabels: {a: b}}", &["preferred #1", "required"]),
        ("preferred: [{}]", &["preferred #1", "preferred #2", "the default selector"]),
    ] {
        let count = wanted.len() - 1;
        let added = after(&request(spec), RequestControl::Add { count });
        assert_eq!(titles(&added), wanted, "{added}");
        assert_eq!(titles(&after(&added, RequestControl::Remove { selector: 0, count: count + 1 })).len(), count);
    }
}

#[test]
fn an_answer_names_a_selector_by_its_field() {
    let text = request("preferred: [{matchLabels: {mode: race}}], required: {matchLabels: {mode: duel}}") + &servers();
    let allocation = analyze(&text).allocations.remove(0);
    assert_eq!(allocation.summary, "The request gets a through required, the only server that fits.");
    assert_eq!(allocation.clauses[1], "preferred #1: mode=race");
}

#[test]
fn the_headline_is_the_worst_news_of_the_whole_run() {
    let burst = analyze(&example("burst")).allocations.remove(0);
    assert!(burst.summary.starts_with("4 of 12 requests get no server:"), "{}", burst.summary);
    assert!(burst.first_pick.starts_with("The first request gets rooms-a"));
    let summary = |requests: usize| {
        let text = request("") + &server("a", "Ready", "n1") + &server("b", "Ready", "n1");
        analyze(&(text + &scenario(&format!("requests: {requests}")))).allocations.remove(0).summary
    };
    assert_eq!(summary(2), "Both requests get a server, and use 2 servers on 1 node.");
    assert_eq!(summary(3), "1 of 3 requests gets no server: none that fits is left.");
}

#[test]
fn a_headline_of_random_picks_speaks_of_one_run() {
    let summary = |requests: usize| {
        let text = request("scheduling: Distributed") + &server("a", "Ready", "n1") + &server("b", "Ready", "n1");
        analyze(&(text + &scenario(&format!("requests: {requests}")))).allocations.remove(0).summary
    };
    assert_eq!(summary(2), "In one random run, both requests get a server, and use 2 servers on 1 node.");
    assert_eq!(summary(3), "In one random run, 1 of 3 requests gets no server: none that fits is left.");
}

const ROUTED: &str = "multiClusterSetting: {enabled: true}";

#[test]
fn a_multi_cluster_request_is_tried_in_the_namespace_that_its_policies_name() {
    let routed = request(ROUTED) + &policy("eu", 1, 1);
    assert!(analyze(&routed).allocations.is_empty());
    let report =
        analyze(&(routed.clone() + &server("here", "Ready", "n1") + &server("there, namespace: games", "Ready", "n1")));
    let allocation = &report.allocations[0];
    assert_eq!((allocation.forwarded_to.as_deref(), allocation.picks[0].as_deref()), (Some("games"), Some("there")));
    assert_eq!(
        told!(allocation),
        "The request gets there, the only server that fits. It is routed to this cluster's servers in \
        games."
    );

    // Other clusters may serve it, so a miss among these servers fails no expectation.
    let report = analyze(&(routed + &server("here", "Ready", "n1") + &scenario("expect: [{getsServer: {}}]")));
    assert_eq!((&report.allocations[0].picks[0], report.expectations[0].holds), (&None, true));
}

#[test]
fn a_policy_selector_is_edited() {
    let text = request(ROUTED)
        + &policy("eu", 1, 1).replace("name: eu}", "name: eu, labels: {tier: gold}}")
        + &policy("us", 1, 1);
    let gold = after(&text, RequestControl::PolicySelector(labels::parse("tier=gold").unwrap()));
    assert_eq!(analyze(&gold).routing[0].order, ["eu"]);
    let policies = form(&gold).policy_selector.unwrap().policies;
    assert_eq!(policies.iter().map(|policy| policy.is_selected).collect::<Vec<_>>(), [true, false]);
    assert_eq!(after(&gold, RequestControl::PolicySelector(Default::default())), text);
}

#[test]
fn policies_in_another_namespace_are_named() {
    let stray = policy("us", 1, 1).replace("name: us}", "name: us, namespace: other}");
    let routing = analyze(&(request(ROUTED) + &policy("eu", 1, 1) + &stray)).routing.remove(0);
    assert_eq!(routing.other_namespaces, ["other/us"]);
    assert!(routing::warnings(&routing)[0].starts_with("`other/us` is ignored"));
    assert!(analyze(&(request(ROUTED) + &stray)).diagnostics[0].message.contains("`other/us` is ignored"));
}

fn samples(like: Option<Target>, servers: usize, nodes: usize, allocated: usize, earlier: usize) -> Edit {
    Edit::Add(SampleObjects::Servers(SampleServers {
        like,
        population: Population { servers, nodes, allocated },
        earlier,
    }))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn sample_servers_come_in_the_numbers_that_were_asked_for(count in 1..220_usize, nodes in 1..30_usize, percent in 0..=100_usize) {
        let fleet = Some(Target::new("Fleet", "default", "arena"));
        let text = apply(&group("Fleet", "arena", "replicas: 1"), samples(fleet, count, nodes, percent, 0));
        let used: std::collections::BTreeSet<&str> = text.lines().filter(|line| line.contains("nodeName")).collect();
        prop_assert_eq!((analyze(&text).totals[0].servers, used.len()), (count, nodes.min(count)));
        let allocated = text.matches("state: Allocated").count();
        prop_assert!((100 * allocated).abs_diff(count * percent) <= 50);
    }
}

#[test]
fn samples_fit_the_request_or_the_servers_that_are_there() {
    let asking = request(
        "selectors: [{matchLabels: {mode: duel}, lists: {players: {minAvailable: 2}}}], counters: {rooms: {action: Increment, amount: 1}}",
    );
    let report = analyze(&apply(&asking, samples(Some(target()), 4, 2, 50, 0)));
    assert_eq!(
        (
            report.allocations[0].tally.served,
            report.diagnostics.iter().any(|one| one.code.as_str() == "skipped-action")
        ),
        (1, false)
    );

    let more = apply(&servers(), samples(None, 3, 1, 0, 2));
    assert_eq!(more.matches("mode: duel").count(), 4);
    assert_eq!(analyze(&apply(&more, Edit::Add(SampleObjects::Request(None)))).allocations[0].tally.served, 1);
    let routed = analyze(&apply(POLICY, Edit::Add(SampleObjects::Request(Some("default".to_owned())))));
    assert_eq!((routed.routing[0].request.is_some(), routed.routing[0].unserved), (true, 0.0));
}

#[test]
fn a_list_takes_no_more_than_its_capacity() {
    assert!(ServerRow::fill_list("players", 2, "a, b,").is_ok());
    assert_eq!(ServerRow::fill_list("players", 2, "a, b, c").unwrap_err(), "That is 3 values, and its capacity is 2.");
}
