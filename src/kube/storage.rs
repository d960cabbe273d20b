//! PersistentVolumeClaims, PersistentVolumes and StorageClasses, as far as they confine a pod.

use std::sync::Arc;

use super::affinity::NODE_SELECTOR;
use super::node::{BETA_REGION, BETA_ZONE, Node, REGION, ZONE};
use super::pod_spec::warn_of_sketch;
use super::quantity::{self, Quantity};
use super::{LabelSelector, Labels, NodeSelector, Origin, Requirement, meta};
use crate::base::source::{Identity, Site};
use crate::diagnostic::Findings;
use crate::manifest::Keys::{Known, Open};
use crate::manifest::Shape::{List, Object, Partial, Text};
use crate::manifest::{Field, Prop, Shape, optional, unchecked};

const MODES: [&str; 4] = ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"];
const ACCESS_MODES: Prop = optional("accessModes", &List(&Shape::OneOf(&MODES)))
    .about("Whether one pod, one node or many may use the volume.");
const CLASS: Prop = optional("storageClassName", &Text).about("Its StorageClass, where `\"\"` means none.");
const VOLUME_MODE: Prop = optional("volumeMode", &Shape::OneOf(&["Filesystem", "Block"]))
    .about("Whether it is a file system or a raw device.");

pub const CLASS_ANNOTATION: Prop = optional("volume.beta.kubernetes.io/storage-class", &Text)
    .about("The old way to name the StorageClass, which wins over the field.");
pub const SELECTED_NODE: Prop =
    optional("volume.kubernetes.io/selected-node", &Text).about("The node for which its volume is being made.");
pub const DEFAULT_ANNOTATION: Prop = optional("storageclass.kubernetes.io/is-default-class", &Text)
    .about("`\"true\"`, in quotes, gives this class to claims that name none.");
pub const BETA_DEFAULT_ANNOTATION: Prop =
    optional("storageclass.beta.kubernetes.io/is-default-class", &Text).about("The old way to mark the default class.");

pub const CLAIM_SPEC: Shape = Partial(
    Known,
    &[
        ACCESS_MODES,
        CLASS,
        VOLUME_MODE,
        optional(
            "resources",
            &Partial(
                Open,
                &[optional("requests", &quantity::MAP)
                    .offering(&quantity::OF_VOLUME)
                    .about("The least that the volume must hold.")],
                "limits",
            ),
        )
        .about("How large a volume it needs."),
        optional("selector", &LabelSelector::SHAPE).about("The PersistentVolumes that would do, by their labels."),
        optional("volumeName", &Text).about("The PersistentVolume that it is bound to."),
    ],
    "dataSource dataSourceRef volumeAttributesClassName",
);

const CLAIM_REF: Shape = Object(
    Open,
    &[optional("name", &Text).about("The claim's name."), optional("namespace", &Text).about("The claim's namespace.")],
);

const VOLUME_SPEC: Shape = Object(
    Open,
    &[
        ACCESS_MODES,
        CLASS,
        VOLUME_MODE,
        optional("capacity", &quantity::MAP).offering(&quantity::OF_VOLUME).about("What the volume holds."),
        optional(
            "nodeAffinity",
            &Object(Known, &[optional("required", &NODE_SELECTOR).about("What a node must meet.")]),
        )
        .about("The nodes that can reach the volume."),
        unchecked("claimRef", &CLAIM_REF).about("The claim that it is kept for."),
    ],
);

const TOPOLOGY: Shape = Object(
    Known,
    &[optional("matchLabelExpressions", &List(&Requirement::IN)).about("Conditions on labels, which must all hold.")],
);

/// What a claim asks for, or a volume offers.
#[derive(Clone, Debug, PartialEq)]
pub struct Storage {
    /// None where it is not written; `""` is no class.
    pub class: Option<String>,
    pub size: Quantity,
    access_modes: Vec<&'static str>,
    is_block: bool,
}

impl Storage {
    fn read(object: &Field, size: &Field) -> Self {
        let spec = object.get("spec");
        let annotated = object.get("metadata").get("annotations").get(CLASS_ANNOTATION.key);
        Self {
            class: annotated.text().or(spec.get(CLASS.key).text()).map(str::to_owned),
            size: Quantity::read(&size.get("storage")).unwrap_or_default(),
            access_modes: MODES.into_iter().filter(|mode| has_mode(&spec, mode)).collect(),
            is_block: spec.get(VOLUME_MODE.key).str() == "Block",
        }
    }

    pub fn is_for_one_pod(&self) -> bool {
        self.access_modes.contains(&"ReadWriteOncePod")
    }

    pub fn is_for_one_node(&self) -> bool {
        self.access_modes == ["ReadWriteOnce"]
    }
}

fn has_mode(spec: &Field, mode: &str) -> bool {
    spec.get(ACCESS_MODES.key).items().any(|item| item.str() == mode)
}

/// A PersistentVolumeClaim, or a template for one.
#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    pub site: Site,
    pub wanted: Storage,
    selector: Option<LabelSelector>,
    /// Empty while it is unbound.
    pub volume_name: String,
    /// Whether it is unbound, and its volume is being made for some node already.
    pub is_provisioning: bool,
    pub is_being_deleted: bool,
}

impl Claim {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&CLAIM_SPEC)]);
    pub const ABOUT_TEMPLATES: &str = "Claims of which each replica gets its own.";

    pub fn check(object: &Field, findings: &mut Findings) {
        let spec = object.get("spec");
        let [modes, size] = [spec.get(ACCESS_MODES.key), spec.get("resources").get("requests").get("storage")];
        if modes.items().next().is_none() {
            warn_of_sketch(&modes, "`accessModes` for its volume", findings);
        } else if !size.is_set() {
            warn_of_sketch(&size, "a request for `storage`", findings);
        }
    }

    pub fn read(object: &Field, name: &Field) -> Self {
        let spec = object.get("spec");
        Self {
            name: name.string(),
            site: name.site(),
            wanted: Storage::read(object, &spec.get("resources").get("requests")),
            selector: spec.get("selector").if_set(LabelSelector::read),
            volume_name: spec.get("volumeName").string(),
            is_provisioning: !spec.get("volumeName").is_set()
                && object.get("metadata").get("annotations").get(SELECTED_NODE.key).is_set(),
            is_being_deleted: object.get("metadata").get("deletionTimestamp").is_set(),
        }
    }

    /// Whether a free volume of its class would do, on a node that the volume reaches.
    pub fn accepts(&self, volume: &Volume) -> bool {
        let offered = &volume.offered;
        offered.size >= self.wanted.size
            && offered.is_block == self.wanted.is_block
            && self.wanted.access_modes.iter().all(|mode| offered.access_modes.contains(mode))
            && self.selector.as_ref().is_none_or(|selector| selector.matches(&volume.labels))
    }
}

#[derive(Debug)]
pub struct Volume {
    pub id: Arc<Identity>,
    pub offered: Storage,
    labels: Labels,
    pub node_affinity: Option<NodeSelector>,
    /// The namespace and name of the claim that it is kept for.
    pub claim_ref: Option<[String; 2]>,
    pub is_being_deleted: bool,
}

/// Each topology label, with the one that a node which lacks it is read at.
const TOPOLOGY_LABELS: [[&str; 2]; 4] = [[ZONE, ZONE], [REGION, REGION], [BETA_ZONE, ZONE], [BETA_REGION, REGION]];

impl Volume {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&VOLUME_SPEC)]);

    pub fn read(root: &Field) -> Self {
        let [metadata, spec] = ["metadata", "spec"].map(|key| root.get(key));
        let required = spec.get("nodeAffinity").get("required");
        Self {
            id: root.owner.clone(),
            offered: Storage::read(root, &spec.get("capacity")),
            labels: metadata.get("labels").string_map(),
            node_affinity: required.if_set(|selector| NodeSelector::read(selector, Origin::Workload)),
            claim_ref: spec.get("claimRef").if_set(|claim| ["namespace", "name"].map(|key| claim.get(key).string())),
            is_being_deleted: metadata.get("deletionTimestamp").is_set(),
        }
    }

    pub fn reaches(&self, node: &Node) -> bool {
        self.node_affinity
            .as_ref()
            .is_none_or(|selector| selector.node_selector_terms.iter().any(|term| term.matches(node)))
    }

    /// Whether its own zone and region labels admit the node.
    pub fn is_in_zone_of(&self, node: &Node) -> bool {
        let holds = |&[key, current]: &[&str; 2]| {
            let own = || node.labels.text(key).or(node.labels.text(current));
            self.labels.text(key).is_none_or(|listed| listed.split("__").any(|value| Some(value) == own()))
        };
        TOPOLOGY_LABELS.iter().all(holds) || TOPOLOGY_LABELS.iter().all(|[key, _]| node.labels.get(key).is_none())
    }

    /// Roughly how many comparisons it takes to judge one node.
    pub fn size(&self) -> usize {
        let terms = self.node_affinity.iter().flat_map(|selector| &selector.node_selector_terms);
        1 + terms.map(|term| term.size()).sum::<usize>()
    }
}

#[derive(Debug)]
pub struct StorageClass {
    pub id: Arc<Identity>,
    pub is_default: bool,
    pub waits_for_first_consumer: bool,
    has_provisioner: bool,
    /// Alternatives. Without any, every node is allowed.
    allowed_topologies: Vec<Vec<Requirement>>,
}

impl StorageClass {
    pub const SHAPE: Shape = Partial(
        Known,
        &[
            optional("provisioner", &Text).about("What makes new volumes; `kubernetes.io/no-provisioner` makes none."),
            optional("volumeBindingMode", &Shape::OneOf(&["Immediate", "WaitForFirstConsumer"]))
                .about("Whether a volume is bound at once, or once its pod has a node."),
            optional("allowedTopologies", &List(&TOPOLOGY))
                .about("Where new volumes can be made, anywhere by default."),
        ],
        "apiVersion kind metadata parameters reclaimPolicy mountOptions allowVolumeExpansion",
    );

    pub fn read(root: &Field) -> Self {
        let annotations = root.get("metadata").get("annotations");
        let marks = [DEFAULT_ANNOTATION.key, BETA_DEFAULT_ANNOTATION.key];
        let expression = |field: &Field| Requirement::one_of(field.get("key").str(), field.get("values").strings());
        Self {
            id: root.owner.clone(),
            is_default: marks.iter().any(|key| annotations.get(key).str() == "true"),
            waits_for_first_consumer: root.get("volumeBindingMode").str() == "WaitForFirstConsumer",
            has_provisioner: root.get("provisioner").str() != "kubernetes.io/no-provisioner",
            allowed_topologies: root
                .get("allowedTopologies")
                .list(|term| term.get("matchLabelExpressions").list(expression)),
        }
    }

    pub fn provisions_anywhere(&self) -> bool {
        self.has_provisioner && self.allowed_topologies.is_empty()
    }

    pub fn provisions_on(&self, node: &Node) -> bool {
        let holds = |term: &Vec<Requirement>| !term.is_empty() && term.iter().all(|test| test.holds(&node.labels));
        self.has_provisioner && (self.allowed_topologies.is_empty() || self.allowed_topologies.iter().any(holds))
    }

    /// Roughly how many comparisons it takes to judge one node.
    pub fn size(&self) -> usize {
        1 + self.allowed_topologies.iter().flatten().map(|test| 1 + test.values.len()).sum::<usize>()
    }
}
