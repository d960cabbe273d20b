//! Which policies each routing uses.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::iterator::PolicyTiers;
use super::policy::{Policy, RoutedRequest};
use crate::base::source::{Identity, Site};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::store::Store;

/// How many policies in other namespaces are looked at.
const STRAYS: usize = 100;

/// What to say of the policies that a request would select, were they in its namespace.
pub fn ignored(policies: &[String]) -> Option<String> {
    let names = words::and(policies.iter().map(|name| words::code(name)));
    let verb = words::agree(policies.len(), "is", "are");
    (!names.is_empty())
        .then(|| format!("{names} {verb} ignored: a request uses only the policies of its own namespace."))
}

pub struct PolicySelection<'a> {
    pub namespace: &'a str,
    pub request: Option<&'a RoutedRequest>,
    pub policies: Vec<&'a Policy>,
    /// Those that it would select, but whose namespace has no request.
    pub in_other_namespaces: Vec<&'a Policy>,
    pub site: Site,
}

impl<'a> PolicySelection<'a> {
    /// One for each multi-cluster request, or without any, one for each namespace that has policies.
    pub fn all(store: &'a Store, findings: &mut Findings) -> Vec<Self> {
        let mut by_namespace: IndexMap<&str, Vec<&Policy>> = IndexMap::new();
        for policy in store.all::<Policy>() {
            by_namespace.entry(&policy.id.namespace).or_default().push(policy);
        }
        let requests = store.all::<RoutedRequest>();
        if requests.is_empty() {
            return by_namespace
                .into_iter()
                .filter_map(|(namespace, policies)| Self::whole(namespace, policies))
                .collect();
        }
        let asked: FxHashSet<&str> = requests.iter().map(|request| &*request.id.namespace).collect();
        let unasked = by_namespace.iter().filter(|(namespace, _)| !asked.contains(*namespace));
        let strays: Vec<&Policy> = unasked.flat_map(|(_, policies)| policies).copied().take(STRAYS).collect();
        let mut selections = Vec::new();
        let mut checks = 0;
        for request in requests {
            let own = by_namespace.get(&*request.id.namespace).map_or(&[][..], Vec::as_slice);
            checks += own.len().max(1);
            // One request is always affordable, however many policies there are.
            if checks > limits::POLICY_CHECKS && !selections.is_empty() {
                let limit = words::number(limits::POLICY_CHECKS);
                let message = format!("From here on, requests times policies are past the limit of {limit}.");
                findings.add(Code::Limit, &request.id.site(), message);
                break;
            }
            selections.push(Self::of(request, own, &strays, findings));
        }
        selections
    }

    /// All of a namespace's policies, if it has any.
    pub fn whole(namespace: &'a str, policies: Vec<&'a Policy>) -> Option<Self> {
        let site = policies.first()?.id.site();
        Some(Self { namespace, request: None, policies, in_other_namespaces: Vec::new(), site })
    }

    fn of(request: &'a RoutedRequest, own: &[&'a Policy], strays: &[&'a Policy], findings: &mut Findings) -> Self {
        let in_other_namespaces: Vec<&Policy> =
            strays.iter().copied().filter(|policy| request.selector.matches(&policy.labels)).collect();
        let policies = request.select(own).unwrap_or_else(|reason| {
            let names: Vec<String> = in_other_namespaces.iter().map(|policy| policy.id.qualified_name()).collect();
            let ignored = ignored(&names).map(|sentence| format!(" {sentence}")).unwrap_or_default();
            let message = format!("{reason} The request fails, and no cluster is tried.{ignored}");
            findings.add(Code::NoPolicy, &request.site, message);
            Vec::new()
        });
        let site = request.id.site();
        Self { namespace: &request.id.namespace, request: Some(request), policies, in_other_namespaces, site }
    }

    /// Whether it is that of the routing with this namespace and request.
    pub fn is(&self, namespace: &str, request: Option<&str>) -> bool {
        self.namespace == namespace && self.request.map(|request| &*request.id.name) == request
    }

    pub fn plan(&self) -> PolicyTiers {
        PolicyTiers::new(
            self.policies.iter().map(|policy| (policy.cluster(), policy.priority.value, policy.weight.value)),
        )
    }

    pub fn ids(&self) -> impl Iterator<Item = &Identity> {
        self.policies.iter().map(|policy| &*policy.id).chain(self.request.map(|request| &*request.id))
    }
}
