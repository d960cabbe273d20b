//! Adding and removing a policy from the page.

use super::policy::Policy;
use super::report::Routing;
use super::selection::PolicySelection;
use super::what_if::CLUSTERS;
use crate::answer::{Addition, Change, Target};
use crate::base::{apply, exchanged};
use crate::diagnostic::Findings;
use crate::manifest::emit::{self, Syntax};
use crate::store::Store;

/// The what-ifs that would be left without a cluster if `target` were removed.
pub fn orphaned_what_ifs(store: &Store, target: &Target) -> Option<Change> {
    let (removed, others): (Vec<_>, Vec<_>) =
        store.all::<Policy>().into_iter().partition(|policy| target.is(&policy.id));
    let cluster = removed.last()?.cluster();
    others.iter().all(|other| other.cluster() != cluster).then(|| Change::remove(&[CLUSTERS.key, cluster]))
}

/// Another cluster for one routing.
#[apply(exchanged)]
pub struct SamplePolicy {
    namespace: String,
    request: Option<String>,
    name: String,
}

impl SamplePolicy {
    /// `is_taken` tells whether the input has a policy or a cluster of some name.
    pub fn new(routing: &Routing, is_taken: impl Fn(&str) -> bool) -> Self {
        let mut names = (routing.clusters.len() + 1..).map(|number| format!("cluster-{number}"));
        let name = names.find(|name| !is_taken(name)).unwrap_or_default();
        Self { namespace: routing.namespace.clone(), request: routing.request.clone(), name }
    }
}

/// One that the routing selects, in the last of its tiers. None if it is there already.
pub fn sample_policy(store: &Store, sample: &SamplePolicy) -> Option<Addition> {
    let name = &sample.name;
    if store.all::<Policy>().iter().any(|policy| policy.id.name == *name) {
        return None;
    }
    let is_meant = |selection: &PolicySelection| selection.is(&sample.namespace, sample.request.as_deref());
    let PolicySelection { request, policies: siblings, site, .. } =
        PolicySelection::all(store, &mut Findings::default()).into_iter().find(is_meant)?;
    let last = siblings.iter().max_by_key(|policy| policy.priority.value);
    let beside = last.map_or(site.owner, |policy| policy.id.clone());
    let selected_by = last.map(|policy| &policy.labels).or(request.map(|request| &request.selector.match_labels))?;
    let namespace = Syntax::Yaml.scalar(&beside.namespace);
    let connection = last.and_then(|policy| policy.connection.value.as_ref());
    let target = Syntax::Yaml.scalar(connection.map_or(&beside.namespace, |connection| &connection.namespace));
    let priority = last.map_or(1, |policy| policy.priority.value);
    let labels = emit::field("  ", "labels", selected_by);
    let yaml = format!(
        "apiVersion: multicluster.agones.dev/v1
kind: GameServerAllocationPolicy
metadata:
  name: {name}
  namespace: {namespace}
{labels}spec:
  priority: {priority}
  weight: 100
  connectionInfo:
    clusterName: {name}
    namespace: {target}
    allocationEndpoints: [{name}.example.com]
    secretName: {name}-client
"
    );
    Some(Addition { beside: Some(beside), yaml })
}
