//! Giving a cluster another name in one routing: which policies that changes, and which other routings have either name.

use rustc_hash::FxHashSet;

use super::policy::Policy;
use super::report::Routing;
use super::selection::PolicySelection;
use crate::base::{apply, exchanged, words};
use crate::diagnostic::Findings;
use crate::store::Store;

#[apply(exchanged)]
pub struct Renaming {
    namespace: String,
    request: Option<String>,
    pub(crate) from: String,
    pub(crate) to: String,
}

/// What an expectation's `namespace` and `request` pick a routing by.
pub struct RoutingName<'a> {
    pub namespace: &'a str,
    /// Empty without one.
    pub request: &'a str,
}

/// What a [`Renaming`] comes to in the input as it is.
#[derive(Default)]
pub struct Renamed<'a> {
    pub policies: Vec<&'a Policy>,
    /// Those that use the policies. Several requests may select the same ones.
    pub routings: Vec<RoutingName<'a>>,
    /// The other routings with a cluster of the old name, and with one of the new name.
    pub with_old_name: Vec<RoutingName<'a>>,
    pub with_new_name: Vec<RoutingName<'a>>,
}

impl Renaming {
    /// To the name in `typed`, or why the cluster `from` cannot have it. Policies that share a name are one cluster.
    pub fn new(routing: &Routing, from: &str, typed: &str) -> Result<Self, String> {
        match typed.trim() {
            "" => Err("Enter a name.".to_owned()),
            to if to != from && routing.clusters.get(to).is_some() => Err("Another cluster has that name.".to_owned()),
            to => Ok(Self {
                namespace: routing.namespace.clone(),
                request: routing.request.clone(),
                from: from.to_owned(),
                to: to.to_owned(),
            }),
        }
    }

    /// It is refused where it would join two clusters of some routing, or split one, and so change that routing's odds.
    pub(crate) fn resolve<'a>(&self, store: &'a Store) -> Result<Renamed<'a>, String> {
        let selections = selections(store);
        let mut renamed = Renamed::default();
        let own = selections.iter().find(|selection| selection.is(&self.namespace, self.request.as_deref()));
        if let Some(own) = own.filter(|_| self.from != self.to) {
            renamed.policies = policies_of(own, &self.from);
        }
        let names: FxHashSet<&str> = renamed.policies.iter().map(|policy| &*policy.id.name).collect();
        let is_renamed = |policy: &&Policy| policy.id.namespace == self.namespace && names.contains(&*policy.id.name);

        for selection in &selections {
            let request = selection.request.map_or("", |request| &request.id.name);
            let name = || RoutingName { namespace: selection.namespace, request };
            let (changed, kept): (Vec<_>, Vec<_>) =
                policies_of(selection, &self.from).into_iter().partition(is_renamed);
            let has_new_name = !policies_of(selection, &self.to).is_empty();
            if changed.is_empty() {
                renamed.with_old_name.extend((!kept.is_empty()).then(name));
                renamed.with_new_name.extend(has_new_name.then(name));
            } else if has_new_name {
                return Err(format!(
                    "Another cluster is called {} already, so the name is unchanged.",
                    words::code(&self.to)
                ));
            } else if !kept.is_empty() {
                let [request, from] = [request, &self.from].map(words::code);
                return Err(format!(
                    "For the request {request}, that would split {from} in two, so the name is unchanged."
                ));
            } else {
                renamed.routings.push(name());
            }
        }
        Ok(renamed)
    }
}

/// Those of the routings, and one for each policy in a namespace without any, since a timeline may still use it.
fn selections(store: &Store) -> Vec<PolicySelection<'_>> {
    let mut selections = PolicySelection::all(store, &mut Findings::default());
    let routed: FxHashSet<&str> = selections.iter().map(|selection| selection.namespace).collect();
    let unrouted = store.all::<Policy>().into_iter().filter(|policy| !routed.contains(&*policy.id.namespace));
    selections.extend(unrouted.filter_map(|policy| PolicySelection::whole(&policy.id.namespace, vec![policy])));
    selections
}

fn policies_of<'a>(selection: &PolicySelection<'a>, cluster: &str) -> Vec<&'a Policy> {
    selection.policies.iter().copied().filter(|policy| policy.cluster() == cluster).collect()
}
