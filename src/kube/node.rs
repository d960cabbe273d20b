//! Nodes and Namespaces, as far as the scheduler's filters look at them.

use std::sync::Arc;

use super::toleration::{EFFECTS, Taint};
use super::{Labels, meta};
use crate::base::source::Identity;
use crate::base::{Numbering, words};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Field, Keys, Shape, optional, required};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const REGION: &str = "topology.kubernetes.io/region";

const TAINT: Shape = Shape::Partial(
    Keys::Known,
    &[required("key", &Shape::Text), optional("value", &Shape::Text), required("effect", &Shape::OneOf(&EFFECTS))],
    "timeAdded",
);

const SPEC: Shape =
    Shape::Object(Keys::Open, &[optional("taints", &Shape::List(&TAINT)), optional("unschedulable", &Shape::Bool)]);

#[derive(Debug)]
pub struct Node {
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub is_cordoned: bool,
}

impl Node {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        const NODE: Shape = Shape::Object(Keys::Open, &[optional("spec", &SPEC)]);
        NODE.check(root, findings);
        let spec = root.get("spec");
        let taints = spec.get("taints").list(|item| Taint {
            key: item.get("key").string(),
            value: item.get("value").string(),
            effect: item.get("effect").string(),
        });
        check_taints(&spec.get("taints"), &taints, findings);
        Self {
            id: root.owner.clone(),
            labels: root.get("metadata").get("labels").string_map(),
            taints,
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

fn check_taints(list: &Field, taints: &[Taint], findings: &mut Findings) {
    let pairs: Vec<String> = taints.iter().map(|taint| format!("{}:{}", taint.key, taint.effect)).collect();
    let mut seen = Numbering::default();
    for ((item, taint), pair) in list.items().zip(taints).zip(&pairs) {
        let earlier = seen.names.len();
        if seen.number(pair) < earlier {
            findings.push(item.must(&format!("not repeat the key and effect {}", words::code(pair))));
        }
        if let Some(problem) = item.get("key").text().and_then(|key| meta::label_problem(key, &taint.value)) {
            let message = format!("{problem} {}", item.refusal());
            findings.push(item.error_about(&taint.to_string(), Code::InvalidValue, message));
        }
    }
}

#[derive(Debug)]
pub struct Namespace {
    pub name: String,
    pub labels: Labels,
}

impl Namespace {
    pub fn read(root: &Field) -> Self {
        Self::new(&root.owner.name, root.get("metadata").get("labels").string_map())
    }

    /// The API server labels every namespace with its name.
    pub fn new(name: &str, mut labels: Labels) -> Self {
        name.clone_into(labels.entry("kubernetes.io/metadata.name"));
        Self { name: name.to_owned(), labels }
    }
}
