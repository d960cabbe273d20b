//! How many replicas a workload's required rules keep out of any one zone or node, wherever the scheduler puts them.

use itertools::Itertools;

use crate::base::source::Located;
use crate::cluster::WorkloadInfo;
use crate::kube::TopologySpreadConstraint;
use crate::kube::controller::POD_TEMPLATE_HASH;
use crate::kube::node::Node;
use crate::kube::strategy::WorkloadStrategy;
use crate::kube::workload::Controller;
use crate::placement::report::LossOf;

/// The most of `replicas` that the rules let into one zone, or onto one node.
pub fn most_together(info: &WorkloadInfo, replicas: usize, of: LossOf, nodes: &[&Node]) -> usize {
    let pod = info.plain_pod();
    // In a rolling update, old pods even out a spread that counts them, and then leave. Those that run may have come so.
    let is_rolled = !info.own_pods.is_empty()
        && matches!(info.workload.controller, Controller::Deployment)
        && matches!(info.workload.strategy, Some(Located { value: WorkloadStrategy::Rolling(_), .. }));
    let lasts = |spread: &&TopologySpreadConstraint| {
        !is_rolled || spread.match_label_keys.iter().any(|key| key == POD_TEMPLATE_HASH)
    };
    let selected = nodes.iter().copied().filter(|node| pod.rules.selects(node)).collect_vec();
    let by_anti_affinity = pod.terms_against_its_like().map(|term| domains_within(of, &term.topology_key, &selected));
    let by_spread = pod.spreads_over_its_like().filter(lasts).map(|spread| {
        let domains = selected.iter().filter_map(|node| node.labels.text(&spread.topology_key)).unique().count().max(1);
        let within = domains_within(of, &spread.topology_key, &selected);
        most_in_spread(replicas, within.min(domains), domains, spread.max_skew.max(0) as usize)
    });
    by_anti_affinity.chain(by_spread).fold(replicas, usize::min)
}

/// The most values of the label `key` that one zone, or one node, has.
fn domains_within(of: LossOf, key: &str, nodes: &[&Node]) -> usize {
    if of == LossOf::Node {
        return 1;
    }
    let pairs = nodes.iter().map(|node| (node.zone(), node.labels.text(key))).unique();
    pairs.counts_by(|(zone, _)| zone).into_values().max().unwrap_or(1)
}

/// The most that `within` of the `domains` hold, while none is more than `skew` ahead of the emptiest.
fn most_in_spread(replicas: usize, within: usize, domains: usize, skew: usize) -> usize {
    let with_emptiest_at = |level: usize| {
        within.saturating_mul(level.saturating_add(skew)).min(replicas.saturating_sub((domains - within) * level))
    };
    let level = replicas.saturating_sub(within.saturating_mul(skew)) / domains;
    with_emptiest_at(level).max(with_emptiest_at(level + 1))
}
