//! Every pod and template of the input by namespace and label, and their terms by the labels that those ask for.
//!
//! A rule then costs as much as the pods that it may select, however many others there are.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::budget::{OverBudget, WorkBudget};
use crate::base::Ordered;
use crate::kube::namespace::Namespace;
use crate::kube::pod::{Pod, PodTerm};
use crate::kube::{LabelSelector, Labels, PodAffinityTerm};

/// A pasted Pod, or a template that stands for any number of them.
#[derive(Clone, Copy)]
pub struct Indexed<'a> {
    pub pod: &'a Pod,
    /// The workload that it is a replica of, by its place among them.
    pub workload: Option<usize>,
}

type Label<'a> = (&'a str, &'a str);

/// What a pod must have for a term to select it. None is anything.
#[derive(PartialEq, Eq, Hash)]
struct Trigger<'a> {
    namespace: Option<&'a str>,
    label: Option<Label<'a>>,
}

pub struct CarriedTerm<'a> {
    pub carrier: usize,
    pub term: PodTerm<'a>,
}

struct NamespaceInfo {
    labels: Labels,
    pods: Range<usize>,
}

pub struct PodIndex<'a> {
    /// By namespace. Everything else knows a pod by its place here.
    pub pods: Vec<Indexed<'a>>,
    places: FxHashMap<*const Pod, usize>,
    namespaces: FxHashMap<&'a str, NamespaceInfo>,
    /// In ascending order, so that one namespace's pods are a slice.
    by_label: FxHashMap<Label<'a>, Vec<usize>>,
    terms: FxHashMap<Trigger<'a>, Vec<CarriedTerm<'a>>>,
}

/// The conditions of a selector that only the listed values meet.
fn listings(selector: &LabelSelector) -> impl Iterator<Item = (&str, &[String])> {
    let pairs = selector.match_labels.iter().map(|(key, value)| (key, std::slice::from_ref(value)));
    let expressions = selector.match_expressions.iter().filter(|test| test.operator == "In");
    pairs.chain(expressions.map(|test| (test.key.as_str(), &test.values[..])))
}

/// The carrier's own, unless the term names others.
fn only_namespace<'p>(term: &PodAffinityTerm, carrier: &'p Pod) -> Option<&'p str> {
    (!term.names_namespaces()).then_some(&carrier.id.namespace)
}

impl<'a> PodIndex<'a> {
    pub fn new(pods: Vec<Indexed<'a>>, listed: &[&'a Namespace]) -> Self {
        // A workload's pods stand together, and there are far fewer such runs to sort.
        let runs = pods.chunk_by(|a, b| a.workload.is_some() && a.workload == b.workload);
        let pods = runs.ordered_by_key(|run| &run[0].pod.id.namespace).flatten().copied().collect_vec();
        let listed: FxHashMap<&str, &Labels> = listed.iter().map(|one| (&*one.id.name, &one.labels)).collect();
        let mut index = Self {
            places: pods.iter().enumerate().map(|(place, indexed)| (std::ptr::from_ref(indexed.pod), place)).collect(),
            pods,
            namespaces: FxHashMap::default(),
            by_label: FxHashMap::default(),
            terms: FxHashMap::default(),
        };
        for (place, &Indexed { pod, .. }) in index.pods.iter().enumerate() {
            let namespace = index.namespaces.entry(&pod.id.namespace).or_insert_with_key(|name| NamespaceInfo {
                labels: listed
                    .get(name)
                    .map_or_else(|| Namespace::labelled(name, Labels::default()), |&own| own.clone()),
                pods: place..place,
            });
            namespace.pods.end = place + 1;
            for (key, value) in pod.labels.iter() {
                index.by_label.entry((key, value)).or_default().push(place);
            }
        }
        for carrier in 0..index.pods.len() {
            for term in index.pods[carrier].pod.rules.pod_terms() {
                index.add_term(carrier, term);
            }
        }
        index
    }

    fn add_term(&mut self, carrier: usize, term: PodTerm<'a>) {
        let Some(selector) = &term.term.label_selector else { return };
        let namespace = only_namespace(term.term, self.pods[carrier].pod);
        let labels = match self.rarest(selector, &self.range(namespace)) {
            Some((key, values)) => values.iter().unique().map(|value| Some((key, value.as_str()))).collect(),
            None => vec![None],
        };
        for label in labels {
            self.terms.entry(Trigger { namespace, label }).or_default().push(CarriedTerm { carrier, term });
        }
    }

    /// It must be one of those that the index was made from.
    pub fn place(&self, pod: &Pod) -> usize {
        self.places[&std::ptr::from_ref(pod)]
    }

    fn range(&self, namespace: Option<&str>) -> Range<usize> {
        namespace.map_or(0..self.pods.len(), |name| self.namespaces.get(name).map_or(0..0, |info| info.pods.clone()))
    }

    fn labelled<'s>(&'s self, label: Label<'s>, range: &Range<usize>) -> &'s [usize] {
        let by_label: &FxHashMap<Label<'s>, Vec<usize>> = &self.by_label;
        let all = by_label.get(&label).map_or(&[][..], Vec::as_slice);
        &all[all.partition_point(|&place| place < range.start)..all.partition_point(|&place| place < range.end)]
    }

    /// The one of a selector's [`listings`] that the fewest pods meet.
    fn rarest<'s>(&self, selector: &'s LabelSelector, range: &Range<usize>) -> Option<(&'s str, &'s [String])> {
        listings(selector).min_by_key(|&(key, values)| {
            values.iter().map(|value| self.labelled((key, value), range).len()).sum::<usize>()
        })
    }

    /// The pods that a selector may match, in one namespace or in all. It pays for checking each.
    pub fn candidates(
        &self,
        selector: Option<&LabelSelector>,
        namespace: Option<&str>,
        rule_size: usize,
        budget: &WorkBudget,
    ) -> Result<Vec<usize>, OverBudget> {
        let Some(selector) = selector else { return Ok(Vec::new()) };
        let range = self.range(namespace);
        let found: Vec<usize> = match self.rarest(selector, &range) {
            Some((key, values)) => {
                values.iter().unique().flat_map(|value| self.labelled((key, value), &range)).copied().collect()
            }
            None => range.collect(),
        };
        // Reaching a pod's labels in memory costs more than comparing a few.
        budget.spend(4 + found.len(), rule_size.saturating_add(8).saturating_mul(WorkBudget::COMPARISON))?;
        Ok(found)
    }

    /// The pods that the `term` of `carrier` selects.
    pub fn selected(
        &self,
        term: &PodAffinityTerm,
        carrier: &Pod,
        budget: &WorkBudget,
    ) -> Result<Vec<usize>, OverBudget> {
        let namespace = only_namespace(term, carrier);
        let mut found = self.candidates(term.label_selector.as_ref(), namespace, term.size(), budget)?;
        found.retain(|&place| self.selects(term, carrier, self.pods[place].pod));
        Ok(found)
    }

    /// The terms that select `pod`, of the carriers that are `wanted`.
    pub fn selecting(
        &self,
        pod: &'a Pod,
        wanted: impl Fn(&CarriedTerm) -> bool,
        budget: &WorkBudget,
    ) -> Result<Vec<CarriedTerm<'a>>, OverBudget> {
        let labels = pod.labels.iter().map(|(key, value)| Some((key, value.as_str()))).chain([None]);
        let mut found = Vec::new();
        for (label, namespace) in labels.cartesian_product([Some(&*pod.id.namespace), None]) {
            let carried = self.terms.get(&Trigger { namespace, label }).map_or(&[][..], Vec::as_slice);
            budget.spend(1 + carried.len(), 2)?;
            for &CarriedTerm { carrier, term } in carried.iter().filter(|carried| wanted(carried)) {
                budget.spend(term.term.size(), WorkBudget::COMPARISON)?;
                if self.selects(term.term, self.pods[carrier].pod, pod) {
                    found.push(CarriedTerm { carrier, term });
                }
            }
        }
        Ok(found)
    }

    /// Whether the `term` of `carrier` selects `pod`.
    pub fn selects(&self, term: &PodAffinityTerm, carrier: &Pod, pod: &Pod) -> bool {
        term.matches(&carrier.labels, &pod.labels) && self.looks_in(term, carrier, &pod.id.namespace)
    }

    pub fn looks_in(&self, term: &PodAffinityTerm, carrier: &Pod, namespace: &str) -> bool {
        if !term.names_namespaces() {
            return namespace == carrier.id.namespace;
        }
        let selector = term.namespace_selector.as_ref().zip(self.namespaces.get(namespace));
        term.namespaces.iter().any(|listed| listed == namespace)
            || selector.is_some_and(|(selector, info)| selector.matches(&info.labels))
    }
}
