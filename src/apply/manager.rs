//! Who applies an object, and so what becomes of the fields that its manifest omits.

use super::object_type::ObjectType;
use crate::kube::meta::LAST_APPLIED;
use crate::manifest::{Document, Field, YamlNode, parse_json};

const HELM_RELEASE: &str = "meta.helm.sh/release-name";
const ARGO_CD_ANNOTATION: &str = "argocd.argoproj.io/tracking-id";
const ARGO_CD_LABEL: &str = "argocd.argoproj.io/instance";
const HOOKS: [&str; 2] = ["helm.sh/hook", "argocd.argoproj.io/hook"];

pub enum Manager<'t> {
    /// It removes what the last manifest had, if the object still has a copy of that.
    Kubectl { last_applied: Option<YamlNode<'t>> },
    /// Helm, Flux, and Argo CD with server-side apply keep their record elsewhere. All is taken to be theirs that the
    /// cluster does not set itself.
    Release,
}

impl<'t> Manager<'t> {
    pub fn of(live: &Document<'t>, manifest: &Document) -> Self {
        let metadata = live.root.get("metadata");
        let [labels, annotations] = ["labels", "annotations"].map(|key| metadata.get(key));
        let last_applied = parse_json(annotations.get(LAST_APPLIED).str()).ok();
        let is_flux = |key: &str| key.split_once('/').is_some_and(|(domain, _)| domain.ends_with("toolkit.fluxcd.io"));
        let is_released = annotations.get(HELM_RELEASE).is_set()
            || labels.raw_entries().iter().any(|label| is_flux(&label.key))
            || (last_applied.is_none()
                && (annotations.get(ARGO_CD_ANNOTATION).is_set() || labels.get(ARGO_CD_LABEL).is_set()));
        // The fields of two versions do not mix. Admission and the scheduler have written much of a live Pod.
        if live.api_version != manifest.api_version || (is_released && live.root.owner.kind != "Pod") {
            return Self::Release;
        }
        Self::Kubectl { last_applied }
    }
}

/// Whether it is a hook, which is deleted and made anew where other objects are patched.
pub fn is_recreated(manifest: &Field) -> bool {
    HOOKS.iter().any(|hook| manifest.get("metadata").get("annotations").get(hook).is_set())
}

/// Whether an annotation with this key tells who applies the object.
pub fn is_manager_mark(key: &str) -> bool {
    key == HELM_RELEASE || key == ARGO_CD_ANNOTATION || HOOKS.contains(&key)
}

/// Whether the field under `keys` is one that outlasts a release which omits it, because something else has set it.
pub fn outlasts_release(object: ObjectType, keys: &[&str]) -> bool {
    let ["spec", within @ ..] = keys else { return false };
    match (object.kind, within) {
        (_, ["replicas"] | ["template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"])
        | ("Job", ["selector" | "completions"])
        | ("PersistentVolumeClaim", ["volumeName" | "storageClassName"])
        | ("PersistentVolume", ["claimRef"])
        | ("Namespace", ["finalizers"])
        | ("Service", ["clusterIP" | "clusterIPs" | "ipFamilies" | "healthCheckNodePort"] | ["ports", "nodePort"]) => {
            true
        }
        ("Job", ["template", "metadata", "labels", label]) => {
            matches!(label.trim_start_matches("batch.kubernetes.io/"), "controller-uid" | "job-name")
        }
        _ => false,
    }
}
