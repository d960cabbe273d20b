//! PersistentVolumeClaims, PersistentVolumes and StorageClasses, as far as they confine a pod.

use std::sync::Arc;

use jiff::Timestamp;

use super::affinity::NODE_SELECTOR;
use super::node::{BETA_REGION, BETA_ZONE, Node, REGION, ZONE};
use super::pod_spec::warn_of_sketch;
use super::quantity::{self, Quantity};
use super::storage_driver::{Driver, VolumeReach};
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
    &[
        optional("name", &Text).about("The claim's name."),
        optional("namespace", &Text).about("The claim's namespace."),
        optional("uid", &Text)
            .about("The claim's uid, without which a later claim of that name could have the volume."),
    ],
);

const STATUS: Prop = meta::unchecked_status(&Object(
    Open,
    &[optional("phase", &Text).about("Whether it is `Bound`, as the cluster last reported.")],
));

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
        Driver::CSI,
        Driver::source("awsElasticBlockStore"),
        Driver::source("azureDisk"),
        Driver::source("azureFile"),
        Driver::source("cephfs"),
        Driver::source("cinder"),
        Driver::source("gcePersistentDisk"),
        Driver::source("glusterfs"),
        Driver::source("hostPath"),
        Driver::source("nfs"),
        Driver::source("vsphereVolume"),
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

    fn is_shared_file_system(&self) -> bool {
        self.access_modes.contains(&"ReadWriteMany") && !self.is_block
    }
}

fn phase<'a>(object: &Field<'a>) -> &'a str {
    object.get(STATUS.key).get("phase").str()
}

fn has_mode(spec: &Field, mode: &str) -> bool {
    spec.get(ACCESS_MODES.key).items().any(|item| item.str() == mode)
}

/// A PersistentVolumeClaim, or a template for one.
#[derive(Clone, Debug)]
pub struct VolumeClaim {
    pub name: String,
    pub site: Site,
    pub wanted: Storage,
    selector: Option<LabelSelector>,
    /// Empty while it is unbound.
    pub volume_name: String,
    /// While it is unbound, the node that its volume is being made for.
    pub selected_node: Option<String>,
    /// Whether it has a `status.phase`, which only a cluster gives it.
    pub has_phase: bool,
    pub is_being_deleted: bool,
}

impl VolumeClaim {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&CLAIM_SPEC), STATUS]);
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
        let volume_name = spec.get("volumeName").string();
        let selected_node = object.get("metadata").get("annotations").get(SELECTED_NODE.key).text();
        Self {
            name: name.string(),
            site: name.site(),
            wanted: Storage::read(object, &spec.get("resources").get("requests")),
            selector: spec.get("selector").if_set(LabelSelector::read),
            selected_node: selected_node.filter(|_| volume_name.is_empty()).map(str::to_owned),
            volume_name,
            has_phase: !phase(object).is_empty(),
            is_being_deleted: object.get("metadata").get("deletionTimestamp").is_set(),
        }
    }

    /// The name of the claim that a replica gets from this template.
    pub fn name_for(&self, pod: &str) -> String {
        format!("{}-{pod}", self.name)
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

/// The claim that a volume is kept for.
#[derive(Debug)]
pub struct ClaimRef {
    namespace: String,
    name: String,
    /// Empty until the two have been bound.
    uid: String,
}

impl ClaimRef {
    fn read(field: &Field) -> Self {
        let [namespace, name, uid] = ["namespace", "name", "uid"].map(|key| field.get(key).string());
        Self { namespace, name, uid }
    }

    /// With its namespace first.
    pub fn name(&self) -> [&str; 2] {
        [&self.namespace, &self.name]
    }
}

#[derive(Debug)]
pub struct Volume {
    pub id: Arc<Identity>,
    pub offered: Storage,
    labels: Labels,
    pub node_affinity: Option<NodeSelector>,
    pub driver: Option<Driver>,
    pub claim_ref: Option<ClaimRef>,
    is_bound: bool,
    pub is_being_deleted: bool,
}

/// Each topology label, with the one that a node which lacks it is read at.
const TOPOLOGY_LABELS: [[&str; 2]; 4] = [[ZONE, ZONE], [REGION, REGION], [BETA_ZONE, ZONE], [BETA_REGION, REGION]];

impl Volume {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&VOLUME_SPEC), STATUS]);

    pub fn read(root: &Field) -> Self {
        let [metadata, spec] = ["metadata", "spec"].map(|key| root.get(key));
        let required = spec.get("nodeAffinity").get("required");
        Self {
            id: root.owner.clone(),
            offered: Storage::read(root, &spec.get("capacity")),
            labels: metadata.get("labels").string_map(),
            node_affinity: required.if_set(|selector| NodeSelector::read(selector, Origin::Workload)),
            driver: Driver::of_volume(&spec),
            claim_ref: spec.get("claimRef").if_set(ClaimRef::read),
            is_bound: phase(root) == "Bound",
            is_being_deleted: metadata.get("deletionTimestamp").is_set(),
        }
    }

    pub fn class(&self) -> &str {
        self.offered.class.as_deref().unwrap_or_default()
    }

    /// A released volume names a claim that is gone. A `Bound` one shows that its claim exists, pasted or not.
    pub fn is_kept_for(&self, claim: [&str; 2], uid: &str) -> bool {
        let is_the_same = |own: &ClaimRef| own.uid.is_empty() || own.uid == uid || (uid.is_empty() && self.is_bound);
        self.claim_ref.as_ref().is_some_and(|own| own.name() == claim && is_the_same(own))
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
    pub created: Option<Timestamp>,
    /// None for a class that makes no volumes.
    pub provisioner: Option<Driver>,
    pub allows_expansion: bool,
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
            optional("allowVolumeExpansion", &Shape::Bool).about("Whether a bound claim may ask for more."),
        ],
        "apiVersion kind metadata parameters reclaimPolicy mountOptions",
    );

    pub fn read(root: &Field) -> Self {
        let annotations = root.get("metadata").get("annotations");
        let provisioner = root.get("provisioner").str();
        let marks = [DEFAULT_ANNOTATION.key, BETA_DEFAULT_ANNOTATION.key];
        let expression = |field: &Field| Requirement::one_of(field.get("key").str(), field.get("values").strings());
        Self {
            id: root.owner.clone(),
            is_default: marks.iter().any(|key| annotations.get(key).str() == "true"),
            waits_for_first_consumer: root.get("volumeBindingMode").str() == "WaitForFirstConsumer",
            created: root.get("metadata").get("creationTimestamp").time(),
            provisioner: (provisioner != "kubernetes.io/no-provisioner").then(|| Driver::named(provisioner)),
            allows_expansion: root.get("allowVolumeExpansion").is_true(),
            allowed_topologies: root
                .get("allowedTopologies")
                .list(|term| term.get("matchLabelExpressions").list(expression)),
        }
    }

    /// That of a volume which it makes for `claim`. A class for many nodes that waits for none is a file system's.
    pub fn reach(&self, claim: &VolumeClaim) -> VolumeReach {
        match self.provisioner.as_ref().map_or(VolumeReach::Zone, |driver| driver.reach) {
            VolumeReach::Zone if claim.wanted.is_shared_file_system() && !self.waits_for_first_consumer => {
                VolumeReach::Anywhere
            }
            reach => reach,
        }
    }

    pub fn provisions_anywhere(&self) -> bool {
        self.provisioner.is_some() && self.allowed_topologies.is_empty()
    }

    pub fn provisions_on(&self, node: &Node) -> bool {
        let holds = |term: &Vec<Requirement>| !term.is_empty() && term.iter().all(|test| test.holds(&node.labels));
        self.provisioner.is_some() && (self.allowed_topologies.is_empty() || self.allowed_topologies.iter().any(holds))
    }

    /// Roughly how many comparisons it takes to judge one node.
    pub fn size(&self) -> usize {
        1 + self.allowed_topologies.iter().flatten().map(|test| 1 + test.values.len()).sum::<usize>()
    }
}
