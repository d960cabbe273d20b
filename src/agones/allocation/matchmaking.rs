//! How requests use a Fleet's servers: one match for each, or several.

use super::request::Request;
use crate::agones::fleet::FleetOrSet;
use crate::agones::selector::{Clause, Selector};
use crate::agones::server::{Counter, CounterOrList};
use crate::base::Ordered;
use crate::store::Store;

/// What a multi-cluster request asks of whichever cluster it reaches.
#[derive(Debug)]
pub struct ForwardedRequest(pub Request);

pub struct Matchmaking<'a> {
    pub request: &'a Request,
    pub step: Option<MatchCost<'a>>,
    /// Whether it re-allocates, so that matches share servers.
    pub shares_servers: bool,
    /// Whether it still does so on a server that carries the overflow marks.
    pub reaches_marked: bool,
}

/// What one match adds to its server.
pub struct MatchCost<'a> {
    pub which: CounterOrList,
    pub key: &'a str,
    pub amount: i64,
    /// What a new server has there.
    pub template: Counter,
}

impl Request {
    pub fn asks_for(&self, fleet: &FleetOrSet) -> bool {
        let labels = fleet.server_labels();
        self.id.namespace == fleet.id.namespace
            && self.selectors.iter().any(|selector| selector.matches_labels(&labels))
    }

    /// Whether it takes a server of the Fleet that it has taken before, however many matches that has.
    pub fn reallocates_without_end(&self, fleet: &FleetOrSet) -> bool {
        let mut labels = fleet.server_labels();
        labels.merge(&self.labels);
        let has_level = |selector: &Selector| selector.clauses.iter().any(|own| matches!(own, Clause::Level { .. }));
        self.actions.is_empty()
            && self.selectors.iter().any(|own| own.takes_allocated() && own.matches_labels(&labels) && !has_level(own))
    }
}

/// Single-cluster ones first.
pub(super) fn every_request(store: &Store) -> impl DoubleEndedIterator<Item = &Request> {
    let forwarded = store.all::<ForwardedRequest>().into_iter().map(|forwarded| &forwarded.0);
    store.all::<Request>().into_iter().chain(forwarded)
}

impl<'a> Matchmaking<'a> {
    /// The requests to choose from.
    pub fn requests(store: &'a Store) -> Vec<&'a Request> {
        every_request(store).take(crate::limits::MATCHMAKERS).collect()
    }

    pub fn of(fleet: &FleetOrSet, request: &'a Request) -> Self {
        let actions = request.actions.iter().ordered_by_key(|action| (action.which, &action.key));
        let mut steps = actions.filter_map(|action| {
            let amount = action.step.unwrap_or(action.add.len() as i64);
            let template = fleet.new_server.level(action.which, &action.key)?;
            (amount > 0).then_some(MatchCost { which: action.which, key: &action.key, amount, template })
        });
        let step = steps.next();
        let reallocates = |labels| {
            request.selectors.iter().any(|selector| selector.takes_allocated() && selector.matches_labels(labels))
        };
        let labels = fleet.server_labels();
        let mut marked = labels.clone();
        if let Some(marks) = &fleet.overflow.value {
            marked.merge(&marks.labels);
        }
        let shares_servers = step.is_some() && reallocates(&labels);
        Self { request, step, shares_servers, reaches_marked: shares_servers && reallocates(&marked) }
    }

    /// How many matches one server takes.
    pub fn slots(&self) -> i64 {
        match &self.step {
            Some(step) if self.shares_servers => (step.template.free() / step.amount).max(1),
            _ => 1,
        }
    }
}
