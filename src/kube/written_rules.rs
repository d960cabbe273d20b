//! A pod's rules where they are written, for the controls that change them.

use super::Labels;
use super::pod::PodRules;
use super::workload::Workload;
use crate::answer::{Change, steps_of};

#[derive(Default)]
pub struct WrittenRules {
    /// That of the pod spec or the `schedulingPolicy`. It need not be there yet.
    pub path: String,
    /// Whether it stays once its last rule is gone.
    pub is_kept: bool,
    pub rules: PodRules,
    pub namespace: String,
    /// All that the pods carry.
    pub labels: Labels,
    /// How a new rule picks out the pod's own replicas: these labels, and the same value under each of these keys.
    pub replica_labels: Labels,
    pub match_label_keys: Vec<String>,
    /// What gives the pods those labels, if they lack them.
    pub labelling: Option<Change>,
}

impl WrittenRules {
    /// `is_added` tells the keys of the labels that its controller gives to the pods of other workloads too.
    pub fn of(workload: &Workload, is_added: fn(&str) -> bool) -> Self {
        let pod = workload.pod();
        let template = &workload.template.path;
        let mut replica_labels = match &workload.selector {
            Some(selector) if !selector.match_labels.is_empty() => selector.match_labels.clone(),
            _ => pod.labels.iter().filter(|(key, _)| !is_added(key)).collect(),
        };
        let mut labelling = None;
        if replica_labels.is_empty() {
            let name: String = pod.id.name.chars().take(63).collect();
            let name = match name.trim_end_matches(['-', '.']) {
                "" => "sample",
                name => name,
            };
            replica_labels = Labels::from_iter([("app", name)]);
            labelling = Some(Change::set(&steps_of(&format!("{template}.metadata.labels.app")), name));
        }
        Self {
            path: format!("{template}.spec"),
            is_kept: true,
            rules: PodRules::clone(&pod.rules),
            namespace: pod.id.namespace.clone(),
            labels: pod.labels.clone(),
            replica_labels,
            match_label_keys: Vec::new(),
            labelling,
        }
    }

    /// The path of something within it.
    pub fn below<'a>(&'a self, steps: &[&'a str]) -> Vec<&'a str> {
        [&steps_of(&self.path)[..], steps].concat()
    }

    /// The part of its path that no removal touches.
    pub fn kept(&self) -> Vec<&str> {
        let mut steps = steps_of(&self.path);
        if !self.is_kept {
            steps.pop();
        }
        steps
    }
}
