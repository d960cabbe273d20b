//! A policy that the page offers to add.

use super::policy::Policy;
use super::selection::Selection;
use crate::diagnostic::Findings;
use crate::manifest::emit::{self, Syntax};
use crate::present::Addition;
use crate::store::Store;

/// One that the routing with this index selects, in the last of its tiers.
pub fn sample_policy(store: &Store, routing: usize) -> Option<Addition> {
    let Selection { request, policies: siblings, site, .. } =
        Selection::all(store, &mut Findings::default()).into_iter().nth(routing)?;
    let last = siblings.iter().max_by_key(|policy| policy.priority.value);
    let beside = last.map_or(site.owner, |policy| policy.id.clone());
    let selected_by = last.map(|policy| &policy.labels).or(request.map(|request| &request.selector.match_labels))?;
    let all = store.all::<Policy>();
    let is_free = |name: &String| all.iter().all(|policy| policy.id.name != *name && policy.cluster() != name);
    let name = (siblings.len() + 1..).map(|number| format!("cluster-{number}")).find(is_free)?;
    let namespace = Syntax::Yaml.scalar(&beside.namespace);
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
    namespace: {namespace}
    allocationEndpoints: [{name}.example.com]
    secretName: {name}-client
"
    );
    Some(Addition { beside: Some(beside), yaml })
}
