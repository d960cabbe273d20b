//! Adding the data plane's rules, or an instance template's, to a component's.

use crate::kube::pod::PodRules;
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

/// In 0.9 an instance template's lists come after the component's, without repeats.
pub fn add_instance_policy(rules: &mut PodRules, added: &PodRules) {
    rules.node_selector.merge(&added.node_selector);
    rules.bypass = added.bypass.clone().or(rules.bypass.take());
    rules.tolerations.extend_from_slice(&added.tolerations);
    rules.spread.extend_from_slice(&added.spread);
    rules.affinity = merge_affinity(std::mem::take(&mut rules.affinity), &added.affinity);

    // Any other repeat changes nothing.
    drop_repeats(&mut rules.spread);
    if let Some(nodes) = &mut rules.affinity.node_affinity {
        drop_repeats(&mut nodes.preferred);
    }
    for pods in [&mut rules.affinity.pod_affinity, &mut rules.affinity.pod_anti_affinity].into_iter().flatten() {
        drop_repeats(&mut pods.required);
        drop_repeats(&mut pods.preferred);
    }
}

fn drop_repeats<T: PartialEq>(items: &mut Vec<T>) {
    const COMPARED: usize = 100;
    for item in std::mem::take(items) {
        if !items.iter().take(COMPARED).any(|earlier| *earlier == item) {
            items.push(item);
        }
    }
}
