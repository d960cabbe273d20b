//! The requests that are tried on the pasted servers: the single-cluster ones, and then those that policies hand on.

use std::borrow::Cow;

use itertools::Itertools;

use super::matchmaking::ForwardedRequest;
use super::request::Request;
use crate::agones::routing::PolicySelection;
use crate::agones::servers::Servers;
use crate::diagnostic::Findings;
use crate::store::Store;

pub struct RequestSubject<'a> {
    /// As it reaches the servers.
    pub request: Cow<'a, Request>,
    /// For a multi-cluster request, the namespace that it was sent in.
    pub sent_in: Option<&'a str>,
}

pub fn all<'a>(store: &'a Store, servers: &Servers) -> Vec<RequestSubject<'a>> {
    let own = |request| RequestSubject { request: Cow::Borrowed(request), sent_in: None };
    let mut subjects: Vec<RequestSubject> = store.all::<Request>().into_iter().map(own).collect();
    let forwarded = store.all::<ForwardedRequest>();
    if servers.is_empty() || forwarded.is_empty() {
        return subjects;
    }
    // Both come in input order, with one for each multi-cluster request.
    for (ForwardedRequest(request), selection) in
        forwarded.into_iter().zip(PolicySelection::all(store, &mut Findings::default()))
    {
        let connections = selection.policies.iter().filter_map(|policy| policy.connection.value.as_ref());
        let targets = connections.map(|connection| connection.namespace.as_str()).unique().collect_vec();
        let with_servers = targets.iter().copied().find(|namespace| servers.has_namespace(namespace));
        let namespace = with_servers.or(targets.first().copied()).unwrap_or(&request.id.namespace);
        subjects.push(RequestSubject {
            request: Cow::Owned(request.sent_to(namespace)),
            sent_in: Some(&request.id.namespace),
        });
    }
    subjects
}
