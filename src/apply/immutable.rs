//! The changes that the API server refuses.

use super::difference::FieldDifference;
use crate::base::source::Site;
use crate::base::words;
use crate::kube::quantity::Quantity;
use crate::kube::storage::CLASS_ANNOTATION;
use crate::manifest::Field;

/// Why a change is refused.
#[derive(Clone)]
pub struct ChangeRefusal {
    pub site: Site,
    /// Such as "`selector` may not change".
    pub clause: String,
    /// The gist of what the API server says.
    pub answer: &'static str,
}

/// A bound claim that asks for more, which is up to its StorageClass.
pub struct Growth {
    pub class: String,
    /// If that does not allow it.
    pub refusal: ChangeRefusal,
}

pub enum Objection {
    Refusal(ChangeRefusal),
    Growth(Growth),
}

const IMMUTABLE: &str = "field is immutable";
const OF_STATEFUL_SET: &str = "updates to statefulset spec for fields other than 'replicas', 'template', 'updateStrategy' and a few more are forbidden";
const OF_CLAIM: &str = "spec is immutable after creation except resources.requests for bound claims";
const OF_POD: &str = "pod updates may not change fields other than the images and a few more";

/// A live object, with what about it decides which of its fields are fixed. That is looked up once for all differences.
pub struct ImmutableFields<'a> {
    live: Field<'a>,
    /// A live workload always has one, unless it was written by hand.
    has_selector: bool,
    has_node_affinity: bool,
    is_immutable: bool,
    is_gated: bool,
    is_indexed: bool,
    is_yet_to_start: bool,
}

impl<'a> ImmutableFields<'a> {
    pub fn of(live: &Field<'a>) -> Self {
        let spec = live.get("spec");
        Self {
            live: live.clone(),
            has_selector: spec.get("selector").is_set(),
            has_node_affinity: spec.get("nodeAffinity").is_set(),
            is_immutable: live.get("immutable").is_true(),
            is_gated: spec.get("schedulingGates").items().next().is_some(),
            is_indexed: spec.get("completionMode").str() == "Indexed",
            is_yet_to_start: spec.get("suspend").is_true() && !live.get("status").get("startTime").is_set(),
        }
    }

    /// What stands against one difference from `merged`. `site` gives its place.
    pub fn objection(
        &self,
        difference: &FieldDifference,
        merged: &Field,
        site: impl Fn() -> Site,
    ) -> Option<Objection> {
        let live = &self.live;
        let was_set = !difference.before.is_null();
        let (field, answer) = match (&*live.owner.kind, difference.keys) {
            ("Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet" | "Job", ["spec", field @ "selector", ..])
                if self.has_selector =>
            {
                (field, IMMUTABLE)
            }
            ("StatefulSet", ["spec", field @ ("volumeClaimTemplates" | "serviceName" | "podManagementPolicy"), ..]) => {
                (field, OF_STATEFUL_SET)
            }
            ("Job", ["spec", field, within @ ..]) if self.in_job(field, within) => (field, IMMUTABLE),
            ("Pod", ["spec", field, within @ ..]) if self.in_pod(field, within) => (field, OF_POD),
            ("PersistentVolumeClaim", ["spec", "resources", "requests", "storage"]) => {
                return resizing(live, merged, site());
            }
            ("PersistentVolumeClaim", ["spec", "volumeName" | "storageClassName"]) if !was_set => return None,
            ("PersistentVolumeClaim", ["spec", field, ..]) if *field != "volumeAttributesClassName" => {
                (field, OF_CLAIM)
            }
            ("PersistentVolume", ["spec", field @ "nodeAffinity", ..]) if self.has_node_affinity => (field, IMMUTABLE),
            ("Service", ["spec", field @ "clusterIP"]) if was_set && !difference.after.is_null() => (field, IMMUTABLE),
            ("ConfigMap" | "Secret", [field @ ("data" | "binaryData" | "immutable"), ..]) if self.is_immutable => {
                (field, "field is immutable when immutable is set")
            }
            ("StorageClass", [field @ ("provisioner" | "parameters" | "reclaimPolicy" | "volumeBindingMode"), ..])
            | ("PriorityClass", [field @ ("value" | "preemptionPolicy")])
            | ("RuntimeClass", [field @ "handler"])
            | ("Secret", [field @ "type"])
            | ("PersistentVolume", ["spec", field @ "volumeMode"]) => (field, IMMUTABLE),
            ("ResourceQuota", ["spec", field @ "scopes"]) if !difference.is_in_order_only() => (field, IMMUTABLE),
            _ => return None,
        };
        let clause = format!("{} may not change", words::code(field));
        Some(Objection::Refusal(ChangeRefusal { site: site(), clause, answer }))
    }

    fn in_job(&self, field: &str, within: &[&str]) -> bool {
        match (field, within) {
            (
                "template",
                ["metadata", "labels" | "annotations", ..]
                | ["spec", "nodeSelector" | "tolerations" | "schedulingGates", ..]
                | ["spec", "affinity"]
                | ["spec", "affinity", "nodeAffinity", ..],
            ) => !self.is_yet_to_start,
            ("completions", _) => !self.is_indexed,
            _ => matches!(
                field,
                "template"
                    | "completionMode"
                    | "podFailurePolicy"
                    | "successPolicy"
                    | "backoffLimitPerIndex"
                    | "managedBy"
            ),
        }
    }

    fn in_pod(&self, field: &str, within: &[&str]) -> bool {
        match (field, within) {
            ("containers" | "initContainers", ["image"])
            | ("activeDeadlineSeconds" | "tolerations" | "schedulingGates", _) => false,
            ("nodeSelector" | "affinity", _) => !self.is_gated,
            _ => true,
        }
    }
}

fn resizing(live: &Field, merged: &Field, site: Site) -> Option<Objection> {
    let size = |claim: &Field| Quantity::read(&claim.get("spec").get("resources").get("requests").get("storage"));
    let (old, new) = (size(live)?, size(merged)?);
    let refusal = |clause: &str, answer| ChangeRefusal { site: site.clone(), clause: clause.to_owned(), answer };
    if live.get("spec").get("volumeName").str().is_empty() {
        return Some(Objection::Refusal(refusal("its size may not change until it is bound", OF_CLAIM)));
    }
    if new < old {
        // A request that the volume has not met yet may be taken back in part.
        let capacity = Quantity::read(&live.get("status").get("capacity").get("storage")).unwrap_or(old);
        let answer = "field can not be less than status.capacity";
        return (new <= capacity).then(|| Objection::Refusal(refusal("its size may not shrink", answer)));
    }
    let annotated = live.get("metadata").get("annotations").get(CLASS_ANNOTATION.key);
    let class = annotated.text().unwrap_or(live.get("spec").get("storageClassName").str()).to_owned();
    let refusal = refusal(
        "its size may not grow without a StorageClass that has `allowVolumeExpansion: true`",
        "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize",
    );
    Some(if class.is_empty() { Objection::Refusal(refusal) } else { Objection::Growth(Growth { class, refusal }) })
}
