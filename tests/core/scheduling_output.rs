//! Placement in Markdown and in a diff.

use allocsim::workbench::compare::{Comparison, Outcomes};
use allocsim::workbench::document::markdown;
use allocsim::workbench::features::scheduling::{overview, rules, rules_headline};
use allocsim::{Options, analyze};

use crate::clusters::*;
use crate::support::told;
use crate::support::*;

#[test]
fn only_replicas_with_identities_have_a_majority_to_lose() {
    let has_column =
        |kind| markdown(&analyze(&(nodes("a1 b1", 4) + &workload(kind, "db", "replicas: 3", "")))).contains("Majority");
    assert_eq!(["StatefulSet", "Deployment"].map(has_column), [true, false]);
}

#[test]
fn markdown_has_the_event_and_the_losses() {
    let text = markdown(&analyze(&example("update-hangs")));
    for part in ["but an update hangs", "0/3 nodes are available", "| If this is lost | Keep running | Move | Wait |"] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn many_workloads_open_on_an_overview_with_trouble_first() {
    let idle = |at| workload("Deployment", &format!("app{at}"), "", &requesting("1m"));
    let text: String = (0..90).map(idle).chain([node("a1", 4), web(5, "").replace("cpu: 1", "cpu: 900m")]).collect();
    let text = markdown(&analyze(&text));
    assert!(text.contains("Of 91 workloads, web has Pending replicas.") && text.lines().count() < 120, "{text}");
    assert!(text.find("default/web") < text.find("default/app0"));
}

#[test]
fn an_overview_says_that_all_fit_only_if_nothing_could_overturn_it() {
    let pair = |at| workload("Deployment", &format!("app{at}"), "replicas: 2,", &requesting("1m"));
    let one_zone = nodes("a1 a2", 4) + &(0..9).map(pair).collect::<String>();
    for (more, headline) in [
        (String::new(), "All 9 workloads fit, but 9 do not survive a loss."),
        (web(2, "schedulerName: other"), "Of 10 workloads, 9 do not survive a loss and web is in doubt."),
        (
            web(9, "").replace("cpu: 1", "cpu: 900m"),
            "Of 10 workloads, web has Pending replicas and 9 do not survive a loss.",
        ),
    ] {
        let text = markdown(&analyze(&(one_zone.clone() + &more)));
        assert!(text.contains(headline), "{headline} in {text}");
    }
}

#[test]
fn a_total_for_several_workloads_names_what_could_overturn_it() {
    let pod = requesting("1") + "schedulerName: other";
    let sets = ["db", "queue"].map(|name| workload("StatefulSet", name, "replicas: 3", &pod)).concat();
    for (text, claim) in [
        (nodes("a1 b1 c1", 2) + &sets + &losing_zone("a"), "In all, 4 of 6 replicas keep running"),
        (node("a1", 2) + &sets, "would hold the replicas of all workloads"),
    ] {
        let text = markdown(&analyze(&text));
        assert!(text.split_once("As simulated: ").unwrap().1.contains(claim), "{text}");
        assert!(text.contains("? Cannot tell how the 2 workloads fare: its pods do not go through"), "{text}");
    }
}

fn differences(before: &str, after: &str) -> Vec<String> {
    let [before, after] = [before, after].map(|text| Outcomes::of(&file(text), &Options::default()));
    let all = Comparison::new(&before, &after).differences.into_iter().filter(|one| one.subject.starts_with("Pods"));
    all.map(|one| format!("{:?} {}: {}", one.effect, one.aspect, one.after.unwrap_or_default())).collect()
}

#[test]
fn a_diff_names_requests_updates_and_losses() {
    let before = nodes("a1 b1 c1", 2) + &web(3, "");
    let larger =
        ["Changed each pod's request: 2 CPU", "Changed room for another replica: no", "Worse an update: can hang"];
    assert_eq!(differences(&before, &before.replace("requests: {cpu: 1}", "requests: {cpu: 2}")), larger);
    let two_zones = before.replace(&format!("{ZONE}: c"), &format!("{ZONE}: b"));
    assert_eq!(differences(&before, &two_zones), ["Worse left by the worst loss of a zone: one replica"]);
}

#[test]
fn a_rule_that_leaves_no_node_is_the_limit_even_where_cpu_runs_out_too() {
    let limit = |more: &str| placement(&(nodes("a1 b1", 1) + more + &web(3, &apart(ZONE)))).limit;
    assert_eq!(limit("").unwrap(), "each usable zone has a replica already");
    assert_eq!(limit(&node("c1", 0)).unwrap(), "CPU runs out");
}

#[test]
fn an_overview_agrees_with_its_one_placed_workload() {
    let placed = entry(&(node("a1", 4) + &web(1, "")));
    let unplaced = entry(&web(1, ""));
    let headline = overview::headline(&[&placed, &unplaced, &unplaced]);
    assert_eq!(headline.text, "Of 3 workloads, 1 fits, and the rest are not placed.");
}

#[test]
fn getting_replicas_placed_is_better_however_little_they_survive() {
    let outcomes = |cpu| Outcomes::of(&file(&(nodes("a1", cpu) + &web(3, ""))), &Options::default());
    let summary = Comparison::new(&outcomes(0), &outcomes(8)).summary;
    assert!(summary.starts_with("Better in Pods of Deployment default/web: replicas that fit"), "{summary}");
}

#[test]
fn dropping_a_required_rule_is_worse() {
    let outcomes = |rules: &str| Outcomes::of(&file(&(nodes("a1 b1 c1 d1", 4) + &web(3, rules))), &Options::default());
    let summary = told!(Comparison::new(&outcomes(&apart(ZONE)), &outcomes("")));
    assert!(
        summary.starts_with("Worse in Pods of Deployment default/web. Above all: sure to be left by the loss"),
        "{summary}"
    );
}

#[test]
fn an_expectation_about_several_workloads_shows_the_one_in_doubt() {
    let text = nodes("a1 b1 c1", 4)
        + &web(3, &apart(ZONE))
        + &workload("Deployment", "loose", "replicas: 3", &requesting("1"));
    let (holds, actual) = expecting(&text, "survivesLoss: {of: zone}");
    assert_eq!((holds, &*actual), (false, "cannot tell: no required rule keeps enough replicas of loose apart"));
}

#[test]
fn an_instance_template_s_rules_stand_beside_those_of_the_other_pods() {
    let hot = "{name: hot, schedulingPolicy: {nodeSelector: {disk: nvme}}}";
    let with = |replicas: usize| {
        let own = format!("replicas: {replicas}, schedulingPolicy: {{nodeSelector: {{disk: ssd}}}}");
        entry(&database(&format!("{own}, instances: [{hot}, {{name: warm, replicas: 0}}]")))
    };
    let [hot] = &with(3).template_rules[..] else { panic!() };
    assert_eq!((&*hot.name, hot.replicas, hot.rules[0].origin.label()), ("hot", 1, "instance template"));
    let of_template = "In db/store, each pod of the template `hot` has one rule, and it is required. That is: only on nodes with `disk=nvme`.";
    let of_others = "Each other pod has one rule, and it is required: only on nodes with `disk=ssd`.";
    let told = |replicas| {
        let headline = rules_headline(&with(replicas));
        paragraph(&headline.text, &headline.details)
    };
    assert_eq!(told(3), format!("{of_template} {of_others}"));
    assert_eq!(told(1), of_template);
    assert_eq!([3, 1].map(|replicas| rules(&with(replicas)).rows.len()), [2, 1]);
}

#[test]
fn what_runs_out_near_the_pods_that_it_must_be_near_is_the_limit() {
    let together = |key| apart(key).replace("podAntiAffinity", "podAffinity");
    let limit = |text: String| placement(&text).limit.unwrap();
    assert_eq!(limit(nodes("a1 b1 c1", 4) + &web(10, &together(ZONE))), "CPU runs out in its zone");
    assert_eq!(limit(nodes("a1 b1 c1", 4) + &web(10, &together(HOSTNAME))), "CPU runs out on its node");

    let near_db = web(1, &together(ZONE).replace("app: web", "app: db"));
    assert_eq!(limit(nodes("a1 b1", 0) + &near_db), "no pod that it must be near is there");
    let db = object("v1", "Pod", "name: db, labels: {app: db}", "spec: {nodeName: a1}");
    let cordoned = node("a1", 4).replace("status:", "spec: {unschedulable: true}, status:");
    assert_eq!(limit(cordoned + &nodes("b1 c1", 4) + &db + &near_db), "its nodes are cordoned");
}
