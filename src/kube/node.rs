//! Nodes, as far as the scheduler looks at them.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::node_autoscaler::{DELETION_TAINTS, DO_NOT_DISRUPT, SCALE_DOWN_DISABLED, says_true};
use super::quantity;
use super::resources::{CPU, MEMORY, PODS, Resources};
use super::taint::{Taint, TaintEffect, UNREACHABLE};
use super::{Labels, meta};
use crate::base::source::Identity;
use crate::base::{Map, Ordered, words};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{self, Field, FieldRole, Keys, Prop, Shape, YamlValue, optional, required, unchecked};
use crate::store::Index;

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const REGION: &str = "topology.kubernetes.io/region";
pub const BETA_ZONE: &str = "failure-domain.beta.kubernetes.io/zone";
pub const BETA_REGION: &str = "failure-domain.beta.kubernetes.io/region";

pub const TOPOLOGY_KEYS: Shape = Shape::OneOf(&[HOSTNAME, ZONE, REGION]);
pub const TOPOLOGY_KEY: Prop = required("topologyKey", &Shape::Text)
    .offering(&TOPOLOGY_KEYS)
    .about("The node label that groups nodes, such as by zone or by hostname.");

pub const TOPOLOGY_LABELS: [Prop; 3] = [
    optional(ZONE, &Shape::Text).about("The zone that it is in."),
    optional(REGION, &Shape::Text).about("The region that it is in."),
    optional(HOSTNAME, &Shape::Text).about("The node's own name, for rules that go node by node."),
];

const SPEC: Shape = Shape::Partial(
    Keys::Known,
    &[
        optional("taints", &Shape::List(&Taint::SHAPE))
            .about("Marks that keep away the pods that do not tolerate them."),
        optional("unschedulable", &Shape::Bool).about("Whether the node is cordoned."),
    ],
    "podCIDR podCIDRs providerID configSource externalID",
);

const STATUS: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("allocatable", &quantity::MAP)
            .offering(&quantity::OF_NODE)
            .about("What pods may request here in all."),
        optional("capacity", &quantity::MAP)
            .offering(&quantity::OF_NODE)
            .about("The node's full size, which counts only without `allocatable`."),
        optional("nodeInfo", &Shape::Any)
            .opaque()
            .about("What its kubelet reports, which shows that it is a real node."),
        unchecked("images", &Shape::List(&IMAGE))
            .about("The images that it holds, for which the scheduler prefers it."),
        unchecked("conditions", &Shape::List(&CONDITION))
            .with_role(FieldRole::PartlyRead(conditions_that_taint))
            .about("Its health, for which it is tainted if it is not Ready or under pressure."),
    ],
);

const IMAGE: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("names", &Shape::TEXTS).about("Its tags and digests."),
        optional("sizeBytes", &Shape::COUNT64).about("Its size."),
    ],
);

const CONDITION: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("type", &Shape::Text).about("What the condition is about."),
        optional("status", &Shape::Text).about("`\"True\"`, `\"False\"` or `Unknown`."),
    ],
);

/// The taint that the node controller sets for a condition, if any.
fn taint_for(condition: &manifest::YamlNode) -> Option<Taint> {
    let text = |key| condition.entry(key)?.value.text();
    let name = match (text("type")?, text("status")?) {
        ("Ready", "False") => "not-ready",
        ("Ready", "Unknown") => "unreachable",
        ("MemoryPressure", "True") => "memory-pressure",
        ("DiskPressure", "True") => "disk-pressure",
        ("PIDPressure", "True") => "pid-pressure",
        ("NetworkUnavailable", "True") => "network-unavailable",
        _ => return None,
    };
    Some(Taint { key: format!("node.kubernetes.io/{name}"), value: String::new(), effect: TaintEffect::NoSchedule })
}

fn conditions_that_taint<'t>(conditions: &manifest::YamlNode<'t>) -> Option<manifest::YamlNode<'t>> {
    let counted = conditions.items().iter().filter(|condition| taint_for(condition).is_some()).cloned().collect_vec();
    (!counted.is_empty()).then(|| manifest::YamlNode { value: YamlValue::List(counted.into()), ..*conditions })
}

#[derive(Clone, Debug, PartialEq)]
pub struct NodeSize {
    pub resources: Resources,
    pub pods: usize,
}

#[derive(Debug)]
pub struct Node {
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub is_cordoned: bool,
    pub has_kubelet: bool,
    /// Its annotations for the Cluster Autoscaler, and for Karpenter.
    pub scale_down_disabled: bool,
    pub do_not_disrupt: bool,
    /// None if its status does not say.
    pub size: Option<NodeSize>,
    /// The size of each image that it holds, by each of its names.
    pub images: Map<i64>,
    /// The pasted Node, for one that a Scenario adds.
    pub copy_of: Option<String>,
}

impl Node {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&SPEC), optional("status", &STATUS).about(meta::ABOUT_STATUS)]);

    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        Self::SHAPE.check(root, findings);
        let spec = root.get("spec");
        let is_cordoned = spec.get("unschedulable").is_true();
        let mut taints = read_taints(&spec.get("taints"), findings);
        // The node controller adds these.
        let conditions = root.get("status").get("conditions");
        let for_conditions = conditions.items().filter_map(|condition| taint_for(condition.node?));
        for taint in is_cordoned.then(Taint::cordon).into_iter().chain(for_conditions) {
            if !taints.contains(&taint) {
                taints.push(taint);
            }
        }
        Self {
            id: root.owner.clone(),
            labels: root.get("metadata").get("labels").string_map(),
            taints,
            is_cordoned,
            has_kubelet: root.get("status").get("nodeInfo").is_set(),
            scale_down_disabled: says_true(root, SCALE_DOWN_DISABLED),
            do_not_disrupt: says_true(root, DO_NOT_DISRUPT),
            size: read_size(&root.get("status"), findings),
            images: read_images(&root.get("status").get("images")),
            copy_of: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.id.name
    }

    pub fn zone(&self) -> Option<&str> {
        self.zone_label().map(|(_, zone)| zone)
    }

    pub fn is_unreachable(&self) -> bool {
        self.taints.iter().any(|taint| taint.key == UNREACHABLE)
    }

    /// A node that answers again loses the `NoSchedule` taint first, and the `NoExecute` one a moment later.
    pub fn stays_unreachable(&self) -> bool {
        self.taints.iter().any(|taint| taint.key == UNREACHABLE && taint.effect == TaintEffect::NoSchedule)
    }

    /// The key that gives its zone, and the value.
    pub fn zone_label(&self) -> Option<(&'static str, &str)> {
        [ZONE, BETA_ZONE].into_iter().find_map(|key| Some((key, self.labels.text(key)?)))
    }

    /// The pasted Node that it is, or is a copy of.
    pub fn original(&self) -> &str {
        self.copy_of.as_deref().unwrap_or(self.name())
    }

    /// Equal for nodes whose copies are alike.
    pub fn sort(&self) -> impl Eq + std::hash::Hash + Clone {
        let labels = self.labels.iter().filter(|&(key, value)| key != HOSTNAME && value != self.name()).collect_vec();
        let size = self.size.as_ref().map(|size| (size.pods, size.resources.iter().collect_vec()));
        (labels, size, &self.taints)
    }

    pub fn name_of_copy(original: &str, number: usize) -> String {
        format!("{original}-new-{number}")
    }

    /// One just like it, with a name and a hostname of its own.
    pub fn copy(&self, name: String) -> Self {
        // Local volumes are tied to their node by labels such as `openebs.io/nodename`.
        let names_it = |key: &str, value: &str| {
            value == self.name() && ["node", "nodeid", "nodename", "hostname"].iter().any(|end| key.ends_with(end))
        };
        let label =
            |(key, value): (&str, &String)| (key.to_owned(), if names_it(key, value) { &name } else { value }.clone());
        let mut labels: Labels = self.labels.iter().map(label).collect();
        labels.entry(HOSTNAME).clone_from(&name);
        let id = Identity { name, uid: String::new(), ..Identity::clone(&self.id) };
        Self {
            id: Arc::new(id),
            labels,
            taints: self.taints.clone(),
            size: self.size.clone(),
            images: Map::default(),
            copy_of: Some(self.original().to_owned()),
            ..*self
        }
    }

    /// A copy that has just booted, and so has none of its cordon, its ill health or its marks for removal.
    pub fn fresh_copy(&self, name: String) -> Self {
        let mut copy = Self { is_cordoned: false, ..self.copy(name) };
        copy.taints.retain(|taint| !taint.is_built_in() && !DELETION_TAINTS.contains(&&*taint.key));
        copy
    }
}

fn read_images(list: &Field) -> Map<i64> {
    let sized = |image: Field| {
        let bytes = image.get("sizeBytes").int().unwrap_or(0);
        image.get("names").strings().into_iter().map(move |name| (name, bytes))
    };
    list.items().flat_map(sized).collect()
}

fn read_size(status: &Field, findings: &mut Findings) -> Option<NodeSize> {
    let field =
        ["allocatable", "capacity"].map(|key| status.get(key)).into_iter().find(|map| !map.raw_entries().is_empty())?;
    let amounts = quantity::read_map(&field);
    let is_gap =
        |&name: &&str| !amounts.contains_key(name) && (name == PODS || status.get("capacity").get(name).is_set());
    let gaps = words::or([CPU, MEMORY, PODS].into_iter().filter(is_gap).map(words::code));
    if !gaps.is_empty() {
        let effect = if amounts.contains_key(PODS) { "no pod that requests it" } else { "no pod at all" };
        let message = format!("{} lists no {gaps}. That counts as 0, so this Node takes {effect}.", field.label());
        findings.add(Code::AllocatableGap, &field.site(), message);
    }
    let pods = amounts.get(PODS).map_or(0, |pods| pods.whole().min(i32::MAX.into()) as usize);
    Some(NodeSize { resources: Resources::new(&amounts), pods })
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
    /// Each name once, in order.
    pub by_name: Vec<Arc<Node>>,
}

impl Nodes {
    pub fn get(&self, name: &str) -> Option<&Node> {
        let at = self.by_name.binary_search_by_key(&name, |node| node.name()).ok()?;
        Some(&self.by_name[at])
    }

    /// By name.
    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.by_name.iter().map(Arc::as_ref)
    }
}

impl Index for Nodes {
    type Of = Node;

    fn new(listed: Vec<Arc<Node>>) -> Self {
        let sorted = listed.iter().ordered_by_key(|node| node.name());
        Self { by_name: sorted.dedup_by(|a, b| a.name() == b.name()).cloned().collect(), listed }
    }

    fn parts(&self) -> &[Arc<Node>] {
        &self.listed
    }
}
