//! The exact odds, against a plain enumeration of Agones' rule and against the real iterator.

use std::collections::{BTreeMap, BTreeSet};

use allocsim::agones::{ClusterIterator, Routing};
use allocsim::analyze;
use proptest::prelude::*;

use crate::support::*;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];
const FAILURES: [(&str, f64); 3] = [("Full", 0.0), ("Refusing", 6.3), ("Hanging", 30.0)];

/// A cluster, a priority and a weight.
type Policy = (usize, i32, i64);
/// A cluster's availability, and its way to fail.
type Outage = (f64, usize);
/// A full order, and its chance.
type Order = (Vec<usize>, f64);

fn policies() -> impl Strategy<Value = Vec<Policy>> {
    let weight = prop_oneof![1 => Just(0), 5 => 1..100_i64, 2 => Just(i64::MAX), 2 => i64::MAX / 3..i64::MAX];
    prop::collection::vec((0..NAMES.len(), 0..2, weight), 1..9)
}

fn outages() -> impl Strategy<Value = [Outage; 5]> {
    prop::array::uniform5((prop::sample::select(&[0.0, 0.3, 0.9, 1.0][..]), 0..FAILURES.len()))
}

fn route(policies: &[Policy], outages: &[Outage], trials: usize) -> Routing {
    let write = |(index, &(cluster, priority, weight)): (usize, &Policy)| {
        policy(&format!("{}.{index}", NAMES[cluster]), priority, weight)
    };
    let outage = |(name, &(availability, failure)): (&&str, &Outage)| {
        format!("{name}: {{availability: {availability}, failure: {}}},", FAILURES[failure].0)
    };
    let clusters: String = NAMES.iter().zip(outages).map(outage).collect();
    let text: String = policies.iter().enumerate().map(write).collect();
    analyze(&(text + &scenario(&format!("trials: {trials}, clusters: {{{clusters}}}")))).routing.remove(0)
}

fn permutations(items: &[(usize, i64)]) -> Vec<Vec<(usize, i64)>> {
    let starting = |at: usize| {
        permutations(&[&items[..at], &items[at + 1..]].concat())
            .into_iter()
            .map(move |rest| [vec![items[at]], rest].concat())
    };
    if items.is_empty() { vec![Vec::new()] } else { (0..items.len()).flat_map(starting).collect() }
}

/// Each cluster's chance in the draw after `tried`, over every order of walking the tier.
fn draw(policies: &[Policy], priority: i32, tried: &[usize]) -> BTreeMap<usize, f64> {
    let sum = |weights: &mut dyn Iterator<Item = i64>| weights.fold(0, i64::wrapping_add);
    let average = |cluster: usize| {
        let own =
            || policies.iter().filter(|policy| (policy.0, policy.1) == (cluster, priority)).map(|policy| policy.2);
        Some((cluster, sum(&mut own()).checked_div(own().count() as i64)?))
    };
    let untried: Vec<_> = (0..NAMES.len()).filter(|cluster| !tried.contains(cluster)).filter_map(average).collect();
    let (whole, walks) = (sum(&mut untried.iter().map(|&(_, weight)| weight)), permutations(&untried));
    let mut chances = BTreeMap::new();
    for walk in &walks {
        let (mut total, mut taken) = (0_i64, 0);
        for &(cluster, weight) in walk {
            total = total.wrapping_add(weight);
            if total.min(whole) > taken {
                *chances.entry(cluster).or_default() +=
                    (total.min(whole) - taken) as f64 / whole as f64 / walks.len() as f64;
                taken = total.min(whole);
            }
        }
    }
    chances
}

fn orders(policies: &[Policy], priority: i32, (tried, chance): Order) -> Vec<Order> {
    let next = |(cluster, share)| orders(policies, priority, ([&tried[..], &[cluster]].concat(), chance * share));
    match draw(policies, priority, &tried) {
        _ if priority > 1 => vec![(tried, chance)],
        chances if chances.is_empty() => orders(policies, priority + 1, (tried, chance)),
        chances => chances.into_iter().flat_map(next).collect(),
    }
}

#[derive(Default)]
struct Enumerated {
    position: [[f64; 5]; 5],
    served: [f64; 5],
    unserved: f64,
    waiting: f64,
    seconds: f64,
}

fn enumerate(orders: &[Order], outages: &[Outage]) -> Enumerated {
    let mut sums = Enumerated::default();
    for (order, chance) in orders {
        let (mut reach, mut without_wait) = (*chance, *chance);
        for (place, &cluster) in order.iter().enumerate() {
            let (availability, wait) = (outages[cluster].0, FAILURES[outages[cluster].1].1);
            sums.position[cluster][place] += chance;
            sums.served[cluster] += reach * availability;
            (reach, without_wait) = (reach * (1.0 - availability), without_wait * (1.0 - availability));
            sums.seconds += reach * wait;
            if wait > 0.0 {
                sums.waiting += std::mem::take(&mut without_wait);
            }
        }
        sums.unserved += reach;
    }
    sums
}

fn index(name: &str) -> usize {
    NAMES.iter().position(|&other| other == name).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn exact_odds_agree_with_an_enumeration(policies in policies(), outages in outages()) {
        let (routing, orders) = (route(&policies, &outages, 0), orders(&policies, 0, (Vec::new(), 1.0)));
        let wanted = enumerate(&orders, &outages);
        for (name, odds) in routing.clusters.iter() {
            assert_near(odds.served, wanted.served[index(name)]);
            for (place, &chance) in wanted.position[index(name)].iter().enumerate() {
                assert_near(odds.position.get(place).copied().unwrap_or(0.0), chance);
            }
        }
        assert_near(routing.unserved, wanted.unserved);
        assert_near(routing.clusters.iter().map(|(_, odds)| odds.served).sum::<f64>() + routing.unserved, 1.0);
        assert_near(routing.waiting.share, wanted.waiting);
        assert_near(routing.waiting.share * routing.waiting.mean_seconds, wanted.seconds);
        for loss in &routing.losses {
            let mut outages = outages;
            outages[index(&loss.cluster)].0 = 0.0;
            let after = enumerate(&orders, &outages);
            loss.gains.iter().for_each(|gain| assert_near(gain.after, after.served[index(&gain.cluster)]));
            let gained: f64 = loss.gains.iter().map(|gain| gain.after - gain.before).sum();
            assert_near(loss.unserved, after.unserved);
            assert_near(gained + loss.unserved - routing.unserved, loss.load);
        }
    }

    #[test]
    fn the_iterator_gives_possible_orders_without_repeats(policies in policies(), seed: u64) {
        let possible = orders(&policies, 0, (Vec::new(), 1.0));
        let mut iterator = ClusterIterator::new(policies.iter().map(|policy| (NAMES[policy.0], policy.1, policy.2)), seed);
        for _ in 0..10 {
            let order: Vec<usize> = iterator.by_ref().map(|name| index(&name)).collect();
            prop_assert_eq!(BTreeSet::from_iter(&order).len(), order.len());
            prop_assert!(possible.iter().any(|(other, _)| *other == order));
            iterator.restart();
        }
    }

    #[test]
    fn input_order_does_not_change_the_odds((policies, shuffled) in policies().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())), outages in outages()) {
        prop_assert_eq!(route(&policies, &outages, 20).clusters, route(&shuffled, &outages, 20).clusters);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn samples_agree_with_the_exact_odds(policies in policies(), outages in outages()) {
        const TRIALS: f64 = 4000.0;
        let routing = route(&policies, &outages, TRIALS as usize);
        let agrees = |count: usize, chance: f64| (count as f64 - TRIALS * chance).abs() <= 1.0 + 5.0 * (TRIALS * chance * (1.0 - chance)).sqrt();
        prop_assert!(agrees(routing.sample.unserved, routing.unserved));
        for (_, odds) in routing.clusters.iter() {
            prop_assert!(agrees(odds.sampled_served, odds.served));
            prop_assert!(odds.sampled_position.iter().zip(&odds.position).all(|(&count, &chance)| agrees(count, chance)));
        }
    }
}

#[test]
fn the_widest_tier_stays_exact_with_extreme_weights() {
    let weight = |cluster: usize| 1_i64 << (cluster % 57);
    let text: String = (0..256).map(|cluster| policy(&format!("c{cluster:03}"), 1, weight(cluster))).collect();
    let routing = analyze(&(text + &scenario("trials: 0"))).routing.remove(0);
    let rows: Vec<&Vec<f64>> = routing.clusters.iter().map(|(_, odds)| &odds.position).collect();
    let total: f64 = (0..256).map(|cluster| weight(cluster) as f64).sum();
    for at in 0..256 {
        assert_near(rows[at][0], weight(at) as f64 / total);
        assert_near(rows[at].iter().sum(), 1.0);
        assert_near(rows.iter().map(|row| row[at]).sum(), 1.0);
    }
}
