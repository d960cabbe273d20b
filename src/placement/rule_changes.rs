//! The rules that can be built without YAML: what a pod has of each, and the changes that give it another.

use itertools::Itertools;

use crate::answer::{Change, steps_of};
use crate::base::source::Site;
use crate::base::{apply, exchanged};
use crate::kube::affinity::{PREFERRED, REQUIRED};
use crate::kube::node::{BETA_ZONE, HOSTNAME, Node, ZONE};
use crate::kube::provenance::Provenance;
use crate::kube::taint::{Taint, TaintEffect};
use crate::kube::written_rules::WrittenRules;
use crate::kube::{
    LabelSelector, Labels, PodAffinityTerm, Toleration, TopologySpreadConstraint, WeightedPodTerm, labels, spread,
};
use crate::store::Store;

/// How replicas stand to each other.
#[apply(exchanged)]
#[derive(Copy)]
pub enum Relation {
    Apart,
    Together,
    Spread,
}

#[apply(exchanged)]
#[derive(Copy)]
pub enum Domain {
    Node,
    Zone,
}

#[apply(exchanged)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum Strength {
    Off,
    Preferred,
    Required,
}

/// A rule about a pod's own replicas.
#[apply(exchanged)]
#[derive(Copy)]
pub struct ReplicaRule {
    pub relation: Relation,
    pub domain: Domain,
    pub strength: Strength,
}

impl Relation {
    pub(super) const ALL: [Self; 3] = [Self::Apart, Self::Together, Self::Spread];
}

impl Strength {
    /// From the weakest.
    pub const ALL: [Self; 3] = [Self::Off, Self::Preferred, Self::Required];

    fn of(is_required: bool) -> Self {
        if is_required { Self::Required } else { Self::Preferred }
    }
}

impl Domain {
    pub(super) const ALL: [Self; 2] = [Self::Node, Self::Zone];

    fn has_key(self, key: &str) -> bool {
        if self == Self::Node { key == HOSTNAME } else { key == ZONE || key == BETA_ZONE }
    }
}

/// The label that most Nodes have their zone under.
pub(super) fn zone_key(store: &Store) -> &'static str {
    let nodes = store.all::<Node>();
    let labelled = |key| nodes.iter().filter(|node| node.labels.get(key).is_some()).count();
    if labelled(BETA_ZONE) > labelled(ZONE) { BETA_ZONE } else { ZONE }
}

/// One that is written.
struct WrittenRule<'r> {
    strength: Strength,
    site: &'r Site,
    /// None for a spread constraint.
    term: Option<&'r PodAffinityTerm>,
}

impl WrittenRules {
    /// KubeBlocks fills in a blank value for each shard.
    fn is_about_replicas(&self, selector: Option<&LabelSelector>) -> bool {
        selector.is_some_and(|selector| {
            let is_own = |(key, value): (&str, &String)| value.is_empty() || self.labels.get(key) == Some(value);
            !selector.is_empty()
                && selector.match_labels.iter().all(is_own)
                && selector.match_expressions.iter().all(|test| test.holds(&self.labels))
        })
    }

    /// Whether the term looks at the pod's own namespace, whatever labels that has.
    fn is_in_reach(&self, term: &PodAffinityTerm) -> bool {
        !term.names_namespaces()
            || term.namespaces.contains(&self.namespace)
            || term.namespace_selector.as_ref().is_some_and(LabelSelector::is_empty)
    }

    /// In the order of their lists.
    fn find(&self, relation: Relation, domain: Domain) -> Vec<WrittenRule<'_>> {
        if relation == Relation::Spread { self.find_spreads(domain) } else { self.find_terms(relation, domain) }
    }

    fn find_spreads(&self, domain: Domain) -> Vec<WrittenRule<'_>> {
        let own = self.rules.spread.iter().filter(|constraint| {
            domain.has_key(&constraint.topology_key) && self.is_about_replicas(constraint.label_selector.as_ref())
        });
        own.filter_map(|own| {
            Some(WrittenRule { strength: Strength::of(own.is_hard()), site: own.from.site()?, term: None })
        })
        .collect()
    }

    fn find_terms(&self, relation: Relation, domain: Domain) -> Vec<WrittenRule<'_>> {
        let own = self.rules.pod_terms().into_iter().filter(|own| {
            own.repels == (relation == Relation::Apart)
                && domain.has_key(&own.term.topology_key)
                && self.is_in_reach(own.term)
                && own.term.mismatch_label_keys.is_empty()
                && self.is_about_replicas(own.term.label_selector.as_ref())
        });
        let found = own.filter_map(|own| {
            Some(WrittenRule {
                strength: Strength::of(own.weight.is_none()),
                site: own.term.from.site()?,
                term: Some(own.term),
            })
        });
        // What a controller implies is written nowhere here.
        found.filter(|found| steps_of(&found.site.path).starts_with(&self.below(&["affinity"]))).collect()
    }

    pub(super) fn strength(&self, relation: Relation, domain: Domain) -> Strength {
        self.find(relation, domain).iter().map(|found| found.strength).max().unwrap_or(Strength::Off)
    }

    /// A rule that is there keeps its selector and its other fields.
    pub(super) fn set_rule(
        &self,
        ReplicaRule { relation, domain, strength }: ReplicaRule,
        zone_key: &str,
    ) -> Vec<Change> {
        let key = if domain == Domain::Node { HOSTNAME } else { zone_key };
        let (right, mut wrong): (Vec<_>, Vec<_>) =
            self.find(relation, domain).into_iter().partition(|found| found.strength == strength);
        let mut changes = Vec::new();
        if right.is_empty() && strength != Strength::Off {
            changes.extend(self.labelling.clone());
            if relation == Relation::Spread {
                changes.extend(self.add_spread(wrong.pop(), key, strength));
            } else {
                changes.push(self.add_term(wrong.first().and_then(|found| found.term), relation, key, strength));
            }
        }
        changes.extend(wrong.iter().rev().map(|found| Change::prune(&steps_of(&found.site.path), &self.kept())));
        changes
    }

    fn add_spread(&self, earlier: Option<WrittenRule>, key: &str, strength: Strength) -> Vec<Change> {
        let when_unsatisfiable = if strength == Strength::Required { spread::HARD } else { spread::SOFT };
        if let Some(WrittenRule { site, .. }) = earlier {
            let field = |key: &'static str| [&steps_of(&site.path)[..], &[key]].concat();
            // Only a required constraint may have `minDomains`.
            return vec![
                Change::remove(&field("minDomains")),
                Change::set(&field("whenUnsatisfiable"), when_unsatisfiable),
            ];
        }
        let constraint = TopologySpreadConstraint {
            max_skew: 1,
            topology_key: key.to_owned(),
            when_unsatisfiable: when_unsatisfiable.to_owned(),
            label_selector: Some(LabelSelector::of(self.replica_labels.clone())),
            match_label_keys: self.match_label_keys.clone(),
            ..TopologySpreadConstraint::default()
        };
        vec![Change::include(&self.below(&["topologySpreadConstraints"]), &constraint)]
    }

    fn add_term(&self, earlier: Option<&PodAffinityTerm>, relation: Relation, key: &str, strength: Strength) -> Change {
        let term = earlier.cloned().unwrap_or_else(|| PodAffinityTerm {
            match_label_keys: self.match_label_keys.clone(),
            ..PodAffinityTerm::new(LabelSelector::of(self.replica_labels.clone()), key, Provenance::default())
        });
        let part = if relation == Relation::Apart { "podAntiAffinity" } else { "podAffinity" };
        if strength == Strength::Required {
            Change::include(&self.below(&["affinity", part, REQUIRED]), &term)
        } else {
            let weighted = WeightedPodTerm { weight: 100, pod_affinity_term: term };
            Change::include(&self.below(&["affinity", part, PREFERRED]), &weighted)
        }
    }

    /// The conditions of its one required node term that ask for one value, by their place in it.
    fn required_pairs(&self) -> Vec<(usize, &str, &String)> {
        let [term] = self.rules.affinity.node_terms() else { return Vec::new() };
        let tests = term.match_expressions.iter().enumerate();
        let single = tests.filter(|(_, test)| test.asks_for_one_value());
        single.map(|(index, test)| (index, &*test.key, &test.values[0])).collect()
    }

    /// Those that a node must have, whether `nodeSelector` or the node affinity says so.
    pub(super) fn node_labels(&self) -> Labels {
        self.required_pairs()
            .into_iter()
            .map(|(_, key, value)| (key, value))
            .chain(self.rules.node_selector.iter())
            .collect()
    }

    pub(super) fn has_other_node_rules(&self) -> bool {
        self.rules.affinity.node_terms().iter().flat_map(|term| term.requirements()).count()
            > self.required_pairs().len()
    }

    /// New ones go to `nodeSelector`.
    pub(super) fn set_node_labels(&self, wanted: &Labels) -> Vec<Change> {
        let (kept, dropped): (Vec<_>, Vec<_>) =
            self.required_pairs().into_iter().partition(|&(_, key, value)| wanted.get(key) == Some(value));
        let selector = &self.rules.node_selector;
        let is_in_term = |key: &str| selector.get(key).is_none() && kept.iter().any(|&(_, other, _)| other == key);
        let selected: Labels = wanted.iter().filter(|(key, _)| !is_in_term(key)).collect();
        let mut changes = labels::changes(&self.below(&["nodeSelector"]), &self.kept(), selector, &selected);
        let list = self.below(&["affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms", "0", "matchExpressions"]);
        changes.extend(dropped.iter().rev().map(|&(index, ..)| self.remove_item(&list, index)));
        changes
    }

    /// Switching one off removes every toleration that covers it.
    pub(super) fn set_toleration(&self, toleration: &Toleration, is_on: bool) -> Vec<Change> {
        let list = self.below(&["tolerations"]);
        let covering = self.rules.tolerations.iter().positions(|own| covers(own, toleration)).collect_vec();
        if is_on {
            return if covering.is_empty() { vec![Change::include(&list, toleration)] } else { Vec::new() };
        }
        covering.into_iter().rev().map(|index| self.remove_item(&list, index)).collect()
    }

    fn remove_item(&self, list: &[&str], index: usize) -> Change {
        Change::prune(&[list, &[&index.to_string()]].concat(), &self.kept())
    }
}

/// Whether `own` tolerates the taint that `other` stands for.
pub(super) fn covers(own: &Toleration, other: &Toleration) -> bool {
    own == other || other.taint().is_some_and(|taint| own.tolerates(&taint))
}

impl Toleration {
    pub(super) fn for_taint(taint: &Taint) -> Self {
        let any_value = Self::of(&taint.key, taint.effect.as_str());
        if taint.value.is_empty() {
            any_value
        } else {
            Self { operator: "Equal".to_owned(), value: taint.value.clone(), ..any_value }
        }
    }

    fn taint(&self) -> Option<Taint> {
        Some(Taint { key: self.key.clone(), value: self.value.clone(), effect: TaintEffect::named(&self.effect)? })
    }
}
