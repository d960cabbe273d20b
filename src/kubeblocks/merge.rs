//! Adding the data plane's affinity to a component's.

use crate::kube::{Affinity, PodAffinity};

/// The affinity that KubeBlocks 0.7 and 0.9 give a pod: every list of `component`, followed by that of `data_plane`.
///
/// Repeats stay. Required node terms are alternatives, so the data plane's admit *more* nodes, not fewer.
///
/// ```
/// use allocsim::kubeblocks::{HELM_AFFINITY, merge_affinity};
///
/// let component = serde_json::from_str(r#"{"podAntiAffinity": {}}"#)?;
/// let merged = merge_affinity(component, &serde_json::from_str(HELM_AFFINITY)?);
/// assert!(merged.pod_anti_affinity.is_some());
/// assert_eq!(merged.node_affinity.map(|nodes| nodes.preferred[0].weight), Some(100));
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn merge_affinity(mut component: Affinity, data_plane: &Affinity) -> Affinity {
    if let Some(added) = &data_plane.node_affinity {
        let own = component.node_affinity.get_or_insert_default();
        own.preferred.extend_from_slice(&added.preferred);
        match (&mut own.required, &added.required) {
            (Some(own), Some(added)) => own.node_selector_terms.extend_from_slice(&added.node_selector_terms),
            (own @ None, added) => own.clone_from(added),
            (Some(_), None) => {}
        }
    }
    append(&mut component.pod_affinity, data_plane.pod_affinity.as_ref());
    append(&mut component.pod_anti_affinity, data_plane.pod_anti_affinity.as_ref());
    component
}

fn append(own: &mut Option<PodAffinity>, added: Option<&PodAffinity>) {
    if let Some(added) = added {
        let own = own.get_or_insert_default();
        own.required.extend_from_slice(&added.required);
        own.preferred.extend_from_slice(&added.preferred);
    }
}
