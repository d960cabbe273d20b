//! Which policies each routing uses.

use indexmap::IndexMap;

use super::iterator::Plan;
use super::policy::{Policy, RoutedRequest};
use crate::base::source::{Identity, Site};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::store::Store;

pub struct Selection<'a> {
    pub namespace: &'a str,
    pub request: Option<&'a RoutedRequest>,
    pub policies: Vec<&'a Policy>,
    pub site: Site,
}

impl<'a> Selection<'a> {
    /// One for each multi-cluster request, or without any, one for each namespace that has policies.
    pub fn all(store: &'a Store, findings: &mut Findings) -> Vec<Self> {
        let mut by_namespace: IndexMap<&str, Vec<&Policy>> = IndexMap::new();
        for policy in store.all::<Policy>() {
            by_namespace.entry(&policy.id.namespace).or_default().push(policy);
        }
        let requests = store.all::<RoutedRequest>();
        if requests.is_empty() {
            let whole = |(namespace, policies): (_, Vec<&'a Policy>)| Self {
                namespace,
                request: None,
                site: policies[0].id.site(),
                policies,
            };
            return by_namespace.into_iter().map(whole).collect();
        }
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
            selections.push(Self::of(request, own, findings));
        }
        selections
    }

    fn of(request: &'a RoutedRequest, own: &[&'a Policy], findings: &mut Findings) -> Self {
        let policies = request.select(own).unwrap_or_else(|reason| {
            findings.add(
                Code::NoPolicy,
                &request.site,
                format!("{reason} The request fails, and no cluster is tried."),
            );
            Vec::new()
        });
        Self { namespace: &request.id.namespace, request: Some(request), policies, site: request.id.site() }
    }

    pub fn plan(&self) -> Plan {
        Plan::new(self.policies.iter().map(|policy| (policy.cluster(), policy.priority.value, policy.weight.value)))
    }

    pub fn ids(&self) -> impl Iterator<Item = &Identity> {
        self.policies.iter().map(|policy| &*policy.id).chain(self.request.map(|request| &*request.id))
    }
}
