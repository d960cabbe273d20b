//! The scheduler's filters, prepared for one pod so that judging a node is a few look-ups.

use super::refusal::Refusal;
use super::spread::{Access, Spread};
use super::stage::{Ledger, Stage, Tallies, Tally};
use crate::kube::PodAffinityTerm;
use crate::kube::node::Node;
use crate::kube::pod::{Pod, PodTerm};

pub const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";

/// The filters whose answer for a node is the same for every replica.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fixed {
    Cordon,
    Taints,
    NodeSelector,
    NodeTerms,
    /// Replicas repel each other by the pod's own terms, so only residents count here.
    Others,
}

pub enum Filter<'a> {
    Fixed(Fixed, Vec<Option<Refusal<'a>>>),
    Apart(&'a PodAffinityTerm, Tally<'a>),
    /// `founds` holds while no anchor exists and the pod would be one: the first of a group may go anywhere.
    Near {
        term: &'a PodAffinityTerm,
        anchors: Tally<'a>,
        founds: bool,
    },
    Spread(Spread<'a>),
}

impl<'a> Filter<'a> {
    pub fn refusal(&self, node: usize) -> Option<Refusal<'a>> {
        match self {
            Self::Fixed(_, refusals) => refusals[node],
            Self::Apart(_, tally) => {
                let domain = tally.domains.of[node].filter(|&domain| tally.sums[domain] > 0)?;
                Some(Refusal::Avoids { key: tally.domains.key, pod: tally.witnesses[domain] })
            }
            Self::Near { anchors, founds, .. } => match anchors.sum_at(node) {
                None => Some(Refusal::LacksKey(anchors.domains.key)),
                Some(0) if !founds => Some(Refusal::NoAnchor(anchors.domains.key)),
                Some(_) => None,
            },
            Self::Spread(spread) => spread.refusal(node),
        }
    }

    pub fn place(&mut self, node: usize) {
        match self {
            Self::Fixed(..) => {}
            Self::Apart(_, tally) => tally.place(node),
            Self::Near { anchors, founds, .. } => {
                anchors.place(node);
                *founds = false;
            }
            Self::Spread(spread) => spread.place(node),
        }
    }

    /// The filters that can matter to `pod`, in the scheduler's order.
    pub fn all(pod: &'a Pod, stage: &Stage<'a>, ledger: &mut Ledger<'a>) -> Option<(Vec<Self>, Vec<Access>)> {
        let mut filters = of_nodes(pod, stage);
        let passes = |kinds: &[Fixed], node: usize| {
            !filters.iter().any(|filter| matches!(filter, Self::Fixed(kind, refusals) if kinds.contains(kind) && refusals[node].is_some()))
        };
        let access: Vec<Access> = (0..stage.nodes.len())
            .map(|node| Access {
                is_tolerated: passes(&[Fixed::Taints], node),
                is_selected: passes(&[Fixed::NodeSelector, Fixed::NodeTerms], node),
            })
            .collect();
        let affinity = &pod.rules.affinity;
        for term in affinity.pod_anti_affinity.iter().flat_map(|part| &part.required) {
            let mut tally = ledger.tally(stage, &term.topology_key)?;
            for resident in stage.residents.iter().filter(|resident| stage.selects(term, pod, resident.pod)) {
                tally.add_all(resident, 1);
            }
            tally.step = stage.selects(term, pod, pod).into();
            filters.push(Self::Apart(term, tally));
        }
        filters.extend(of_others(pod, stage, ledger)?);
        if let Some(part) = affinity.pod_affinity.as_ref().filter(|part| !part.required.is_empty()) {
            filters.append(&mut of_anchors(pod, &part.required, stage, ledger)?);
        }
        filters.extend(Spread::all(pod, true, &access, stage, ledger)?.into_iter().map(Self::Spread));
        Some((filters, access))
    }
}

/// The filters that look at a node alone. Cordons and taints are left out where no node has any.
fn of_nodes<'a>(pod: &'a Pod, stage: &Stage<'a>) -> Vec<Filter<'a>> {
    let (rules, nodes) = (&pod.rules, &stage.nodes);
    let mut filters = Vec::new();
    let mut add = |applies: bool, kind, judge: &dyn Fn(&'a Node) -> Option<Refusal<'a>>| {
        if applies {
            filters.push(Filter::Fixed(kind, nodes.iter().map(|node| judge(node)).collect()));
        }
    };
    add(nodes.iter().any(|node| node.is_cordoned), Fixed::Cordon, &|node| {
        (node.is_cordoned && !rules.tolerates(UNSCHEDULABLE, "", "NoSchedule")).then_some(Refusal::Cordoned)
    });
    add(nodes.iter().any(|node| node.taints.iter().any(|taint| taint.is_hard())), Fixed::Taints, &|node| {
        let mut hard = node.taints.iter().filter(|taint| taint.is_hard());
        hard.find(|taint| !rules.tolerates(&taint.key, &taint.value, &taint.effect)).map(Refusal::Tainted)
    });
    add(!rules.node_selector.is_empty(), Fixed::NodeSelector, &|node| {
        node.labels.lacking(&rules.node_selector).next().map(|(key, value)| Refusal::LacksLabel(key, value))
    });
    let terms = rules.affinity.node_terms();
    add(!terms.is_empty(), Fixed::NodeTerms, &|node| {
        (!terms.iter().any(|term| term.holds(node.name(), &node.labels))).then_some(Refusal::NoNodeTerm)
    });
    filters
}

/// The residents' required anti-affinity, if any of it selects `pod`.
fn of_others<'a>(pod: &Pod, stage: &Stage<'a>, ledger: &mut Ledger<'a>) -> Option<Option<Filter<'a>>> {
    let mut tallies = Tallies::default();
    for resident in &stage.residents {
        for &PodTerm { term, repels, weight } in &resident.terms {
            if repels && weight.is_none() && stage.selects(term, resident.pod, pod) {
                tallies.of(&term.topology_key, stage, ledger)?.add_all(resident, 1);
            }
        }
    }
    let refusal = |node: usize| {
        tallies.all.iter().find_map(|tally| {
            Some(Refusal::Repelled { key: tally.domains.key, pod: tally.witnesses[tally.domains.of[node]?]? })
        })
    };
    Some((!tallies.all.is_empty()).then(|| Filter::Fixed(Fixed::Others, (0..stage.nodes.len()).map(refusal).collect())))
}

/// Required affinity. An anchor is a pod that all the terms select at once.
fn of_anchors<'a>(
    pod: &Pod,
    terms: &'a [PodAffinityTerm],
    stage: &Stage<'a>,
    ledger: &mut Ledger<'a>,
) -> Option<Vec<Filter<'a>>> {
    let is_anchor = |other: &Pod| terms.iter().all(|term| stage.selects(term, pod, other));
    let anchors: Vec<_> = stage.residents.iter().filter(|resident| is_anchor(resident.pod)).collect();
    let is_own_anchor = is_anchor(pod);
    let mut tallies = Vec::new();
    for term in terms {
        let mut tally = ledger.tally(stage, &term.topology_key)?;
        anchors.iter().for_each(|anchor| tally.add_all(anchor, 1));
        tally.step = is_own_anchor.into();
        tallies.push(tally);
    }
    let founds = is_own_anchor && tallies.iter().all(|tally| tally.sums.iter().all(|&sum| sum == 0));
    Some(terms.iter().zip(tallies).map(|(term, anchors)| Filter::Near { term, anchors, founds }).collect())
}
