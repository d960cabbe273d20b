//! Nodes and Namespaces, as far as the scheduler's filters look at them.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::taint::Taint;
use super::{Labels, meta};
use crate::base::source::Identity;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Field, Keys, Shape, optional};
use crate::store::Index;

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const REGION: &str = "topology.kubernetes.io/region";

const SPEC: Shape = Shape::Partial(
    Keys::Known,
    &[optional("taints", &Shape::List(&Taint::SHAPE)), optional("unschedulable", &Shape::Bool)],
    "podCIDR podCIDRs providerID configSource externalID",
);

#[derive(Debug)]
pub struct Node {
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub is_cordoned: bool,
}

impl Node {
    pub const SHAPE: Shape = meta::object(&[optional("spec", &SPEC)]);

    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        Self::SHAPE.check(root, findings);
        let spec = root.get("spec");
        Self {
            id: root.owner.clone(),
            labels: root.get("metadata").get("labels").string_map(),
            taints: read_taints(&spec.get("taints"), findings),
            is_cordoned: spec.get("unschedulable").is_true(),
        }
    }

    pub fn name(&self) -> &str {
        &self.id.name
    }

    pub fn zone(&self) -> Option<String> {
        self.labels.get(ZONE).or_else(|| self.labels.get("failure-domain.beta.kubernetes.io/zone")).cloned()
    }
}

fn read_taints(list: &Field, findings: &mut Findings) -> Vec<Taint> {
    let mut seen = FxHashSet::default();
    let mut taints = Vec::new();
    for item in list.items() {
        let Some(taint) = Taint::read(&item) else { continue };
        if !seen.insert((item.get("key").str(), taint.effect)) {
            let pair = words::code(&format!("{}:{}", taint.key, taint.effect.as_str()));
            findings.push(item.must(&format!("not repeat the key and effect {pair}")));
        }
        if let Some(problem) = meta::label_problem(&taint.key, &taint.value) {
            let message = format!("{problem} {}", item.refusal());
            findings.push(item.error_about(&taint.to_string(), Code::InvalidValue, message));
        }
        taints.push(taint);
    }
    taints
}

/// Every Node of the input.
pub struct Nodes {
    listed: Vec<Arc<Node>>,
    /// Each name once, in order. The scheduler knows a Node by its place here.
    pub by_name: Vec<Arc<Node>>,
}

impl Index for Nodes {
    type Of = Node;

    fn new(listed: Vec<Arc<Node>>) -> Self {
        let sorted = listed.iter().sorted_by_key(|node| node.name());
        Self { by_name: sorted.dedup_by(|a, b| a.name() == b.name()).cloned().collect(), listed }
    }

    fn parts(&self) -> &[Arc<Node>] {
        &self.listed
    }
}

impl Nodes {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.binary_search_by_key(&name, |node| node.name()).ok()
    }
}

#[derive(Debug)]
pub struct Namespace {
    pub id: Arc<Identity>,
    pub labels: Labels,
}

impl Namespace {
    pub fn read(root: &Field) -> Self {
        let labels = Self::labelled(&root.owner.name, root.get("metadata").get("labels").string_map());
        Self { id: root.owner.clone(), labels }
    }

    /// The API server labels every namespace with its name.
    pub fn labelled(name: &str, mut labels: Labels) -> Labels {
        name.clone_into(labels.entry("kubernetes.io/metadata.name"));
        labels
    }
}
