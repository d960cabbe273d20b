//! Rollouts: what is said of a hang, and that its fix works.

use allocsim::scheduling::UpdateFix;
use allocsim::workbench::features::{Control, scheduling};
use allocsim::workbench::{Edit, Target};

use crate::clusters::*;
use crate::support::*;

fn fixed(text: &str) -> (UpdateFix, String) {
    let fix = entry(text).update.unwrap().fix.unwrap();
    let control = Control::Workload { component: None, control: scheduling::WorkloadControl::Strategy(fix) };
    (fix, apply(text, Edit::Control(Target::new("Deployment", "default", "web"), control)))
}

#[test]
fn a_hang_has_its_reason_its_event_and_a_fix_that_works() {
    let text = nodes("a1 b1 c1", 4) + &web(3, &apart(HOSTNAME));
    let update = entry(&text).update.unwrap();
    assert_eq!(update.event.unwrap(), "0/3 nodes are available: 3 node(s) didn't match pod anti-affinity rules.");
    let actual = "an update of web hangs: each usable node has a replica already".to_owned();
    assert_eq!(expecting(&text, "updateCompletes: {name: web}"), (false, actual));
    let (fix, after) = fixed(&text);
    assert!(fix == UpdateFix::MaxUnavailable && expecting(&after, "updateCompletes: {}").0);
}

#[test]
fn a_rollout_that_stops_by_luck_is_a_hang_that_needs_recreate() {
    let text = nodes("a1 a2 b1 b2", 1) + &web(4, &spread(ZONE, "matchLabelKeys: [pod-template-hash]"));
    let update = entry(&text).update.unwrap();
    assert!(update.hangs && update.is_bad_luck && update.summary.contains("can hang, with bad luck"), "{update:?}");
    let (fix, after) = fixed(&text);
    assert!(fix == UpdateFix::Recreate && expecting(&after, "updateCompletes: {}").0);
}

#[test]
fn an_exports_own_pods_are_the_old_revision() {
    let rules = apart(HOSTNAME);
    let text = nodes("a1 b1", 4) + &own_pod("p", "a1", &rules) + &own_pod("q", "b1", &rules) + &web(2, &rules);
    assert!(entry(&text).update.unwrap().hangs);
    assert!(!entry(&(text + &node("c1", 4))).update.unwrap().hangs);
}

#[test]
fn it_cannot_complete_unless_all_fit() {
    let actual = "only 1 of 2 replicas of web fit".to_owned();
    assert_eq!(expecting(&(node("a1", 1) + &web(2, "")), "updateCompletes: {}"), (false, actual));
}

#[test]
fn in_a_large_cluster_it_waits_to_be_asked() {
    let many: String = (0..1001).map(|at| node(&format!("a{at}"), 1)).collect();
    let text = many + &web(1000, "");
    let report = allocsim::analyze(&text);
    assert!(report.scheduling[0].update.is_none() && report.diagnostics[0].code == allocsim::Code::NotWorkedOut);
    let asking = named_scenario("first", "") + &named_scenario("second", "expect: [{updateCompletes: {}}]");
    assert!(allocsim::analyze(&(text + &asking)).expectations[0].holds);
}
