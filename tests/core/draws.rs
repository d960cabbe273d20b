//! A fit must not rest on the scheduler's draws, or on the order of the documents.

use allocsim::analyze;
use proptest::prelude::*;

use crate::clusters::*;
use crate::support::*;

#[test]
fn a_fit_that_rests_on_the_draw_is_no_yes() {
    let together = apart(ZONE).replace("podAntiAffinity", "podAffinity");
    let text = nodes("a1 b1 b2", 2)
        + &web(4, &together).replace(
            "selector: {matchLabels: {app: web}}",
            "selector: {matchLabels: {app: web}}, strategy: {type: Recreate}",
        );
    let luck = placement(&text).luck.unwrap();
    assert_eq!((luck.fewest, luck.most, expecting(&text, FITS).0), (2, 4, false));
}

#[test]
fn a_tight_fit_is_drawn_again_or_is_unknown() {
    let zone = |name: &str, count: usize| String::from_iter((0..count).map(|at| node(&format!("{name}{at}"), 1)));
    let together = apart(ZONE).replace("podAntiAffinity", "podAffinity");
    let luck = placement(&(zone("a", 50) + &zone("b", 100) + &web(100, &together))).luck.unwrap();
    assert_eq!((luck.fewest, luck.most), (50, 100));
    let full = zone("a", 3000) + &web(3000, "");
    assert_eq!(placement(&full).unchecked[0].code.as_str(), "other-draws");
    assert_eq!(verdict(&full, "", FITS), "holds");
    assert_eq!(placement(&(zone("a", 3000) + &web(2000, ""))).unchecked, []);
}

#[test]
fn small_pods_that_come_first_can_leave_a_large_one_no_node_in_a_large_cluster_too() {
    let cluster = String::from_iter((0..100).map(|at| node(&format!("a{at}"), 4)));
    let text = cluster + &workload("Deployment", "big", "", &requesting("3500m")) + &web(100, "");
    assert_eq!(verdict(&text, "", "allReplicasFit: {}"), "fails");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_order_of_the_documents_never_changes_a_verdict(
        sizes in prop::collection::vec((1..4_usize, 1..8_usize), 2..5),
        shuffled in Just(vec![0, 1, 2, 3]).prop_shuffle(),
    ) {
        let one = |at: usize| {
            let &(replicas, halves) = sizes.get(at)?;
            Some(workload("Deployment", &format!("w{at}"), &format!("replicas: {replicas}"), &requesting(&format!("{}m", halves * 500))))
        };
        let verdicts = |order: &[usize]| {
            let text = nodes("a1 b1 c1", 4) + &String::from_iter(order.iter().filter_map(|&at| one(at)));
            let guard = scenario("expect: [{allReplicasFit: {}}, {allReplicasFit: {name: w0}}, {updateCompletes: {name: w1}}]");
            Vec::from_iter(analyze(&(text + &guard)).expectations.iter().map(|expected| expected.verdict))
        };
        prop_assert_eq!(verdicts(&[0, 1, 2, 3]), verdicts(&shuffled));
    }
}
