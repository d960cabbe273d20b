//! A request's selectors as a form.

use itertools::Itertools;

use crate::agones::allocation::matchmaking::every_request;
use crate::agones::allocation::request::Request;
use crate::agones::routing::{Policy, RoutedRequest};
use crate::agones::selector::{Clause, WrittenIn};
use crate::agones::server::CounterOrList;
use crate::agones::servers::Servers;
use crate::answer::Target;
use crate::base::{Location, Ordered, apply, exchanged};
use crate::kube::{Labels, labels};
use crate::store::Store;

/// The most that the form lists of selectors, of policies, and of counters and lists.
const LISTED: usize = 24;

#[apply(exchanged)]
pub struct RequestForm {
    pub selectors: Vec<SelectorForm>,
    /// How many it has, listed or not.
    pub count: usize,
    pub offered_labels: Vec<labels::Offered>,
    /// One for each counter, unless the request lowers it.
    pub increments: Vec<Increment>,
    pub is_packed: bool,
    /// None for a single-cluster request.
    pub policy_selector: Option<PolicySelector>,
}

#[apply(exchanged)]
pub struct SelectorForm {
    pub title: String,
    pub takes_allocated: bool,
    pub labels: Labels,
    pub free: Vec<FreeRoom>,
    /// Its conditions that the form has no control for.
    pub others: Vec<String>,
    pub can_be_removed: bool,
    pub location: Option<Location>,
}

/// The `minAvailable` of one counter or list.
#[apply(exchanged)]
pub struct FreeRoom {
    pub which: CounterOrList,
    pub key: String,
    pub least: Option<i64>,
}

/// What each request adds to one counter of its server.
#[apply(exchanged)]
pub struct Increment {
    pub key: String,
    pub amount: Option<i64>,
}

#[apply(exchanged)]
pub struct PolicySelector {
    pub labels: Labels,
    /// Those of the request's namespace.
    pub policies: Vec<PolicyLabels>,
}

#[apply(exchanged)]
pub struct PolicyLabels {
    pub target: Target,
    pub cluster: String,
    pub labels: Labels,
    pub is_selected: bool,
}

pub fn find_request<'s>(store: &'s Store, target: &Target) -> Option<&'s Request> {
    every_request(store).rfind(|request| target.is(&request.id))
}

pub fn find_routed<'s>(store: &'s Store, request: &Request) -> Option<&'s RoutedRequest> {
    store.all::<RoutedRequest>().into_iter().find(|routed| routed.id.key() == request.id.key())
}

impl RequestForm {
    pub(crate) fn of(store: &Store, target: &Target) -> Option<Self> {
        let request = find_request(store, target)?;
        let servers = store.index::<Servers>();
        let states = || servers.iter().map(|server| &server.status);
        let levels = states().flat_map(|state| state.levels()).map(|(which, key, _)| (which, key));
        let levels = levels.ordered().dedup().take(LISTED).collect_vec();
        let count = request.selectors.len();
        Some(Self {
            selectors: (0..count.min(LISTED)).map(|index| SelectorForm::of(request, index, &levels)).collect(),
            count,
            offered_labels: labels::offered(&states().map(|state| &state.labels).collect_vec(), "server"),
            increments: increments(request, &levels),
            is_packed: request.is_packed(),
            policy_selector: find_routed(store, request).map(|routed| PolicySelector::of(routed, store)),
        })
    }
}

fn increments(request: &Request, offered: &[(CounterOrList, &str)]) -> Vec<Increment> {
    let counters =
        offered.iter().copied().chain(request.levels()).filter(|&(which, _)| which == CounterOrList::Counter);
    let increment = |(which, key): (CounterOrList, &str)| {
        let action = request.actions.iter().find(|action| action.which == which && action.key == key);
        Increment { key: key.to_owned(), amount: action.and_then(|action| action.step) }
    };
    counters
        .ordered()
        .dedup()
        .take(LISTED)
        .map(increment)
        .filter(|increment| increment.amount.is_none_or(|amount| amount >= 0))
        .collect()
}

impl SelectorForm {
    fn of(request: &Request, index: usize, offered: &[(CounterOrList, &str)]) -> Self {
        let selector = &request.selectors[index];
        let mut free = Vec::new();
        let mut others = Vec::new();
        // The state and `matchLabels` have controls of their own.
        for clause in selector.clauses.iter().skip(1 + selector.match_labels.len()) {
            if let Clause::Level { which, key, free: bounds, .. } = clause {
                free.push(FreeRoom { which: *which, key: key.clone(), least: Some(bounds.min) });
            }
            if !clause.has_only_min_available() {
                others.push(clause.to_string());
            }
        }
        let unused = offered.iter().map(|&(which, key)| FreeRoom { which, key: key.to_owned(), least: None });
        let free = free.into_iter().chain(unused).ordered_by_key(|room| (room.which, room.key.clone()));
        Self {
            title: request.title_of(index),
            takes_allocated: selector.takes_allocated(),
            labels: selector.match_labels.clone(),
            free: free.dedup_by(|a, b| (a.which, &a.key) == (b.which, &b.key)).collect(),
            others,
            can_be_removed: request.selectors.len() > 1 && selector.written_in != WrittenIn::Required,
            location: selector.site.as_ref().map(|site| site.locate()),
        }
    }
}

impl PolicySelector {
    fn of(request: &RoutedRequest, store: &Store) -> Self {
        let own = store.all::<Policy>().into_iter().filter(|policy| policy.id.namespace == request.id.namespace);
        let row = |policy: &Policy| PolicyLabels {
            target: Target::of(&policy.id),
            cluster: policy.cluster().to_owned(),
            labels: policy.labels.clone(),
            is_selected: request.selector.matches(&policy.labels),
        };
        Self { labels: request.selector.match_labels.clone(), policies: own.take(LISTED).map(row).collect() }
    }
}
