//! The requests that are tried on the pasted servers: the single-cluster ones, and then those that policies hand on.

use std::borrow::Cow;

use itertools::Itertools;

use super::matchmaking::Forwarded;
use super::request::Request;
use crate::agones::routing::Selection;
use crate::agones::servers::Servers;
use crate::diagnostic::Findings;
use crate::store::Store;

pub struct Subject<'a> {
    /// As it reaches the servers.
    pub request: Cow<'a, Request>,
    /// For a multi-cluster request, the namespace that it was sent in.
    pub sent_in: Option<&'a str>,
}

pub fn all<'a>(store: &'a Store, servers: &Servers) -> Vec<Subject<'a>> {
    let own = |request| Subject { request: Cow::Borrowed(request), sent_in: None };
    let mut subjects: Vec<Subject> = store.all::<Request>().into_iter().map(own).collect();
    let forwarded = store.all::<Forwarded>();
    if servers.is_empty() || forwarded.is_empty() {
        return subjects;
    }
    // Both come in input order, with one for each multi-cluster request.
    for (Forwarded(request), selection) in forwarded.into_iter().zip(Selection::all(store, &mut Findings::default())) {
        let connections = selection.policies.iter().filter_map(|policy| policy.connection.value.as_ref());
        let targets = connections.map(|connection| connection.namespace.as_str()).unique().collect_vec();
        let with_servers = targets.iter().copied().find(|namespace| servers.has_namespace(namespace));
        let namespace = with_servers.or(targets.first().copied()).unwrap_or(&request.id.namespace);
        subjects
            .push(Subject { request: Cow::Owned(request.sent_to(namespace)), sent_in: Some(&request.id.namespace) });
    }
    subjects
}
