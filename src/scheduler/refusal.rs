//! Why a node is ruled out, or none is looked at. A reason is cheap to make, and is put into words only when it is shown.

use crate::base::words;
use crate::kube::node::HOSTNAME;
use crate::kube::pod::Pod;
use crate::kube::ports::HostPort;
use crate::kube::taint::Taint;
use crate::kube::wording;

/// In the order of the scheduler's filters. A text is a topology key, unless it is named.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Refusal<'a> {
    NotNamed,
    Cordoned,
    Lost,
    Tainted(&'a Taint),
    LacksLabel {
        key: &'a str,
        value: &'a str,
    },
    NoNodeTerm,
    PortTaken(&'a HostPort),
    NoDrawnPorts,
    TooManyPods,
    Insufficient {
        resource: &'a str,
    },
    ClaimInUse,
    TooManyVolumes,
    VolumeElsewhere,
    NoVolume,
    VolumeZone,
    SpreadLacksKey(&'a str),
    Skewed(&'a str),
    AffinityLacksKey(&'a str),
    NoAnchor(&'a str),
    AvoidsReplica(&'a str),
    AvoidsPod(&'a str),
    /// Another pod's anti-affinity selects the new one.
    Repelled(&'a str),
}

impl Refusal<'_> {
    /// Whether it comes from the node's own name, labels or taints.
    pub fn is_about_the_node_alone(self) -> bool {
        use Refusal::*;
        matches!(self, NotNamed | Cordoned | Lost | Tainted(_) | LacksLabel { .. } | NoNodeTerm)
    }

    /// Whether it would stand however many pods left.
    pub fn is_lasting(self) -> bool {
        use Refusal::*;
        self.is_about_the_node_alone()
            || matches!(self, VolumeElsewhere | NoVolume | VolumeZone | SpreadLacksKey(_) | AffinityLacksKey(_))
    }

    /// Whether only a pod that leaves that same node can lift it.
    pub fn is_about_room(self) -> bool {
        use Refusal::*;
        matches!(self, PortTaken(_) | NoDrawnPorts | TooManyPods | Insufficient { .. } | TooManyVolumes)
    }

    /// The scheduler's own words for it.
    pub fn event(self) -> String {
        let of_nodes = match self {
            Self::TooManyPods => return "Too many pods".to_owned(),
            Self::Insufficient { resource } => return format!("Insufficient {resource}"),
            Self::NotNamed => "didn't satisfy plugin(s) [NodeAffinity]",
            Self::Cordoned => "were unschedulable",
            Self::Lost | Self::Tainted(_) => "had untolerated taint(s)",
            Self::LacksLabel { .. } | Self::NoNodeTerm => "didn't match Pod's node affinity/selector",
            Self::PortTaken(_) | Self::NoDrawnPorts => "didn't have free ports for the requested pod ports",
            Self::ClaimInUse => {
                "unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
            }
            Self::TooManyVolumes => "exceed max volume count",
            Self::VolumeElsewhere => "didn't match PersistentVolume's node affinity",
            Self::NoVolume => "didn't find available persistent volumes to bind",
            Self::VolumeZone => "had no available volume zone",
            Self::SpreadLacksKey(_) => "didn't match pod topology spread constraints (missing required label)",
            Self::Skewed(_) => "didn't match pod topology spread constraints",
            Self::AffinityLacksKey(_) | Self::NoAnchor(_) => "didn't match pod affinity rules",
            Self::AvoidsReplica(_) | Self::AvoidsPod(_) => "didn't match pod anti-affinity rules",
            Self::Repelled(_) => "didn't satisfy existing pods anti-affinity rules",
        };
        format!("node(s) {of_nodes}")
    }

    /// What is so of `nodes` nodes, without naming any: "are cordoned".
    pub fn summary(self, nodes: usize) -> String {
        let [is, has, lacks] =
            [["is", "are"], ["has", "have"], ["lacks", "lack"]].map(|[one, many]| words::agree(nodes, one, many));
        let near = |key: &str, what: &str| match key {
            HOSTNAME => format!("{} {what}", words::agree(nodes, "holds", "hold")),
            _ => format!("{is} {} with {what}", wording::within("a", key)),
        };
        match self {
            Self::NotNamed => format!("{is} not named by the pod"),
            Self::Cordoned => format!("{is} cordoned"),
            Self::Lost => format!("{is} lost"),
            Self::Tainted(taint) => format!("{has} the taint {}", words::code(&taint.to_string())),
            Self::LacksLabel { key, value } => format!("{lacks} {}", words::code(&format!("{key}={value}"))),
            Self::NoNodeTerm => format!("{} not meet its node affinity", words::agree(nodes, "does", "do")),
            Self::PortTaken(port) => format!("{has} the host port {port} in use"),
            Self::NoDrawnPorts => format!("{has} too few dynamic ports left"),
            Self::TooManyPods => format!("{has} no pod slot left"),
            Self::Insufficient { resource } => format!("{has} too little {} left", wording::resource(resource)),
            Self::ClaimInUse => "cannot mount a claim that another pod holds".to_owned(),
            Self::TooManyVolumes => "cannot attach more volumes".to_owned(),
            Self::VolumeElsewhere => "cannot reach its volume".to_owned(),
            Self::NoVolume => format!("{has} no volume for its claim"),
            Self::VolumeZone => format!("{is} outside its volume's zone"),
            Self::SpreadLacksKey(key) | Self::AffinityLacksKey(key) => {
                format!("{lacks} the label {}", words::code(key))
            }
            Self::Skewed(key) => format!("would skew the spread over {}s", wording::domain(key)),
            Self::NoAnchor(key) => {
                format!("{is} not {} as a pod that it must be near", wording::within("the same", key))
            }
            Self::AvoidsReplica(key) => format!("{} already", near(key, "a replica")),
            Self::AvoidsPod(key) => near(key, "a pod that it must avoid"),
            Self::Repelled(key) => near(key, "a pod that repels it"),
        }
    }

    /// The limit that it stands for, as a clause: "CPU runs out".
    pub fn limit(self) -> String {
        match self {
            Self::NotNamed => "it names no node that is there".to_owned(),
            Self::Cordoned => "its nodes are cordoned".to_owned(),
            Self::Lost => "its nodes are lost".to_owned(),
            Self::Tainted(taint) => format!("it does not tolerate {}", words::code(&taint.to_string())),
            Self::LacksLabel { key, value } => format!("no usable node has {}", words::code(&format!("{key}={value}"))),
            Self::NoNodeTerm => "no usable node meets its node affinity".to_owned(),
            Self::PortTaken(port) => format!("the host port {port} is taken"),
            Self::NoDrawnPorts => "dynamic ports run out".to_owned(),
            Self::TooManyPods => "pod slots run out".to_owned(),
            Self::Insufficient { resource } => format!("{} runs out", wording::resource(resource)),
            Self::ClaimInUse => "another pod holds its claim".to_owned(),
            Self::TooManyVolumes => "volume attachments run out".to_owned(),
            Self::VolumeElsewhere | Self::VolumeZone => "no usable node reaches its volume".to_owned(),
            Self::NoVolume => "no usable node has a volume for its claim".to_owned(),
            Self::SpreadLacksKey(key) | Self::AffinityLacksKey(key) => {
                format!("no usable node has the label {}", words::code(key))
            }
            Self::Skewed(key) => format!("its spread over {}s allows no more", wording::domain(key)),
            Self::NoAnchor(_) => "no pod that it must be near is there".to_owned(),
            Self::AvoidsReplica(key) => format!("each usable {} has a replica already", wording::domain(key)),
            Self::AvoidsPod(_) => "pods that it must avoid are in the way".to_owned(),
            Self::Repelled(_) => "other pods' anti-affinity keeps it out".to_owned(),
        }
    }
}

/// What keeps a pod Pending whatever the nodes are like. A text is the name of a claim.
#[derive(Clone, PartialEq)]
pub enum PendingCause {
    Gated,
    ConflictingNames,
    ClaimMissing(String),
    ClaimDeleting(String),
    ClaimUnbound {
        name: String,
        missing_class: Option<String>,
    },
    /// Several nodes pass, and scoring them fails.
    UnparsablePreference,
}

impl PendingCause {
    /// The scheduler's own words, where it has a sentence about nodes.
    pub fn event(&self) -> Option<String> {
        Some(match self {
            Self::Gated | Self::UnparsablePreference => return None,
            Self::ConflictingNames => "pod affinity terms conflict".to_owned(),
            Self::ClaimMissing(name) => format!("persistentvolumeclaim \"{name}\" not found"),
            Self::ClaimDeleting(name) => format!("persistentvolumeclaim \"{name}\" is being deleted"),
            Self::ClaimUnbound { .. } => "pod has unbound immediate PersistentVolumeClaims".to_owned(),
        })
    }

    /// As a clause.
    pub fn limit(&self) -> String {
        match self {
            Self::Gated => "a scheduling gate holds it".to_owned(),
            Self::ConflictingNames => "no node name meets all its `matchFields`".to_owned(),
            Self::ClaimMissing(name) => format!("the claim {} does not exist", words::code(name)),
            Self::ClaimDeleting(name) => format!("the claim {} is being deleted", words::code(name)),
            Self::ClaimUnbound { name, missing_class } => {
                let cause = match missing_class.as_deref() {
                    None => String::new(),
                    Some("") => " and no StorageClass".to_owned(),
                    Some(class) => format!(", and no pasted StorageClass is {}", words::code(class)),
                };
                format!("the claim {} has no volume{cause}", words::code(name))
            }
            Self::UnparsablePreference => "the scheduler cannot parse a preferred node term".to_owned(),
        }
    }
}

/// A running pod, fit for a sentence.
pub fn named(pod: &Pod) -> String {
    let name = words::code(&pod.id.qualified_name());
    match pod.id.kind.as_str() {
        "Pod" if pod.is_terminating => format!("{name} (terminating)"),
        "Pod" => name,
        kind => format!("a replica of {kind} {name}"),
    }
}
