//! The node-by-rule table for one replica. It is made on demand: for all replicas it would be far too large.

use super::Scheduler;
use super::filter::{Filter, Fixed};
use super::plan::Plan;
use super::report::pending_reason;
use crate::base::{Location, sorted_indices, words};
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::wording;
use crate::kube::workload::Workload;
use crate::limits;

/// What each filter says about each node, for one replica.
pub struct ReplicaVerdicts {
    /// Where the replica lands, or why it does not.
    pub summary: String,
    /// The filters that apply to it, in the order of each row's cells.
    pub rules: Vec<String>,
    /// The chosen node first, then the feasible ones by score, then the others.
    pub rows: Vec<NodeVerdict>,
}

/// One node's row.
pub struct NodeVerdict {
    /// Its name.
    pub node: String,
    /// Its zone, if it is labelled with one.
    pub zone: Option<String>,
    /// For each rule, why it refuses the node; none if the node passes.
    pub cells: Vec<Option<String>>,
    /// The weighted sum of its scores, if it passes all.
    pub score: Option<i64>,
    /// Whether the replica is placed there.
    pub chosen: bool,
    /// Where the Node is written.
    pub location: Location,
}

fn heading(filter: &Filter, pod: &Pod) -> String {
    match filter {
        Filter::Fixed(Fixed::Cordon, _) => "not on cordoned nodes".to_owned(),
        Filter::Fixed(Fixed::Taints, _) => "only on nodes whose taints it tolerates".to_owned(),
        Filter::Fixed(Fixed::NodeSelector, _) => wording::node_selector(pod),
        Filter::Fixed(Fixed::NodeTerms, _) => wording::node_terms(pod.rules.affinity.node_terms()),
        Filter::Fixed(Fixed::Others, _) => "not near pods whose anti-affinity selects it".to_owned(),
        Filter::Apart(term, _) => wording::pod_term(pod, PodTerm { term, repels: true, weight: None }),
        Filter::Near { term, .. } => wording::pod_term(pod, PodTerm { term, repels: false, weight: None }),
        Filter::Spread(spread) => wording::spread(pod, spread.constraint),
    }
}

impl<'a> Scheduler<'a> {
    /// The table for `replica`, counted from 1.
    pub fn explain(mut self, workload: &'a Workload, replica: usize) -> Option<ReplicaVerdicts> {
        let earlier = replica.checked_sub(1).filter(|&earlier| earlier < workload.replicas.value.max(1))?;
        let (stage, ledger) = (&self.stage, &mut self.ledger);
        let mut plan = Plan::new(&workload.pod, stage, ledger)?;
        plan.place(earlier.min(limits::REPLICAS), &mut ledger.budget)?;
        let round =
            plan.round(&mut ledger.budget).filter(|round| earlier < limits::REPLICAS || round.feasible.is_empty())?;

        let (total, chosen) = (stage.nodes.len(), round.best().next());
        let mut scores = vec![None; total];
        round.feasible.iter().zip(&round.scores).for_each(|(&node, &score)| scores[node] = Some(score));
        let row = |node: usize| NodeVerdict {
            node: stage.nodes[node].name().to_owned(),
            zone: stage.nodes[node].zone(),
            cells: plan.filters.iter().map(|filter| filter.refusal(node).map(|refusal| refusal.detail())).collect(),
            score: scores[node],
            chosen: chosen == Some(node),
            location: stage.nodes[node].id.locate(),
        };
        let order = sorted_indices(total, &|a, b| scores[b].cmp(&scores[a]));
        let fate = match (chosen.map(|node| words::code(stage.nodes[node].name())), round.feasible.len()) {
            (None, _) => format!("stays Pending. {}", pending_reason(&plan, total)),
            (Some(node), 1) => format!("goes to {node}, the only node that fits."),
            (Some(node), fitting) => {
                let fitting = words::number(fitting);
                match round.best().count() {
                    1 => format!("prefers {node}, the best of {fitting} nodes that fit."),
                    tied => format!(
                        "is shown on {node}. Of {fitting} nodes that fit, {} tie for the best score, and the scheduler draws one.",
                        words::number(tied)
                    ),
                }
            }
        };
        Some(ReplicaVerdicts {
            summary: format!("Replica {} {fate}", words::number(replica)),
            rules: plan.filters.iter().map(|filter| heading(filter, plan.pod)).collect(),
            rows: order.into_iter().map(row).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::ReplicaVerdicts;
    use crate::diagnostic::Findings;
    use crate::input::{File, World};

    /// Two pods labelled `app=web` run on `a`, and one on `b`.
    const STAGE: &str = "
{apiVersion: v1, kind: List, items: [
  {apiVersion: v1, kind: Node, metadata: {name: a, labels: {zone: x, disk: ssd}}},
  {apiVersion: v1, kind: Node, metadata: {name: b, labels: {zone: w}}, spec: {taints: [&one {key: one, effect: PreferNoSchedule}]}},
  {apiVersion: v1, kind: Node, metadata: {name: c, labels: {zone: z}},
    spec: {taints: [*one, {key: two, effect: PreferNoSchedule}, {key: three, effect: PreferNoSchedule}]}},
  {apiVersion: v1, kind: Node, metadata: {name: d}},
  {apiVersion: v1, kind: Pod, metadata: {name: p, labels: &web {app: web}}, spec: {nodeName: a}},
  {apiVersion: v1, kind: Pod, metadata: {name: q, labels: *web}, spec: {nodeName: a}},
  {apiVersion: v1, kind: Pod, metadata: {name: r, labels: *web}, spec: {nodeName: b}}]}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3, template: {metadata: {labels: {app: web}}, spec: {RULES}}}}";

    const OWN: &str = "labelSelector: {matchLabels: {app: web}}, topologyKey: zone";

    fn table(rules: &str, replica: usize) -> Option<ReplicaVerdicts> {
        let files = [File::read("input.yaml", STAGE.replace("RULES", rules))];
        World::new(&files, &mut Findings::default()).scheduling.explain(&Default::default(), &|_| None, 0, replica)
    }

    fn scores(rules: &str, replica: usize) -> [i64; 4] {
        let rows = table(rules, replica).unwrap().rows;
        ["a", "b", "c", "d"].map(|name| rows.iter().find(|row| row.node == name).unwrap().score.unwrap())
    }

    #[test]
    fn scores_follow_the_four_formulas() {
        // Without spread constraints that part gives 100, times 2.
        assert_eq!(scores("", 1), [100, 67, 0, 100].map(|taints| 3 * taints + 200));
        let tolerant = |rules: String| format!("tolerations: [{{operator: Exists}}], {rules}");
        let preferred = |part, terms| {
            tolerant(format!("affinity: {{{part}: {{preferredDuringSchedulingIgnoredDuringExecution: [{terms}]}}}}"))
        };

        let has = |key, weight| {
            format!("{{weight: {weight}, preference: {{matchExpressions: [{{key: {key}, operator: Exists}}]}}}}")
        };
        let nodes = preferred("nodeAffinity", format!("{}, {}", has("disk", 20), has("zone", 10)));
        assert_eq!(scores(&nodes, 1), [100, 33, 33, 0].map(|score| 500 + 2 * score));

        // The first replica goes to `c`, where it then counts twice: both it and the second carry the term.
        let apart = preferred("podAntiAffinity", format!("{{weight: 10, podAffinityTerm: {{{OWN}}}}}"));
        assert_eq!(scores(&apart, 1), [0, 50, 100, 100].map(|score| 500 + 2 * score));
        assert_eq!(scores(&apart, 2), [0, 50, 0, 100].map(|score| 500 + 2 * score));

        // 2 ln 5 + 1, ln 5 + 1 and 1 round to 4, 3 and 1.
        let spread =
            tolerant(format!("topologySpreadConstraints: [{{maxSkew: 2, whenUnsatisfiable: ScheduleAnyway, {OWN}}}]"));
        assert_eq!(scores(&spread, 1), [25, 50, 100, 0].map(|score| 300 + 2 * score));
    }

    #[test]
    fn the_table_follows_the_replica() {
        let rules = format!(
            "nodeSelector: {{zone: z}}, affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{{OWN}}}]}}}}"
        );
        let [first, third] = [1, 3].map(|replica| table(&rules, replica).unwrap());
        assert_eq!(first.summary, "Replica 1 goes to `c`, the only node that fits.");
        assert_eq!(first.rules, ["only on nodes with `zone=z`", "never two replicas in one `zone` domain"]);
        assert!(first.rows[0].chosen && first.rows[1].cells[1].as_ref().unwrap().ends_with(": `default/p`"));
        assert!(third.summary.starts_with("Replica 3 stays Pending. 0/4 nodes fit: 3 lack `zone=z`"));
        assert!(table(&rules, 0).is_none() && table(&rules, 4).is_none());
    }
}
