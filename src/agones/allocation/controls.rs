//! A request's selectors as a form, and the changes that its controls make.

use itertools::Itertools;
use serde_json::json;

use super::matchmaking::every_request;
use super::request::Request;
use super::selector::{Clause, Selector};
use crate::agones::routing::{Policy, RoutedRequest};
use crate::agones::server::{CounterOrList, State};
use crate::agones::servers::Servers;
use crate::base::{Location, apply, exchanged};
use crate::kube::{Labels, labels};
use crate::present::{Change, Target, steps_of};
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

/// A selector goes by its index. `count` is how many there were, so that a repeat adds or removes no other.
#[apply(exchanged)]
pub enum Control {
    State { selector: usize, takes_allocated: bool },
    Labels { selector: usize, labels: Labels },
    Free { selector: usize, room: FreeRoom },
    Add { count: usize },
    Remove { selector: usize, count: usize },
    Increment(Increment),
    Packed(bool),
    PolicySelector(Labels),
}

fn find<'s>(store: &'s Store, target: &Target) -> Option<&'s Request> {
    every_request(store).rfind(|request| target.is(&request.id))
}

fn find_routed<'s>(store: &'s Store, request: &Request) -> Option<&'s RoutedRequest> {
    store.all::<RoutedRequest>().into_iter().find(|routed| routed.id.key() == request.id.key())
}

impl RequestForm {
    pub(crate) fn of(store: &Store, target: &Target) -> Option<Self> {
        let request = find(store, target)?;
        let servers = store.index::<Servers>();
        let states = || (0..servers.len()).map(|server| &servers[server].status);
        let levels = states().flat_map(|state| state.levels()).map(|(which, key, _)| (which, key));
        let levels = levels.sorted().dedup().take(LISTED).collect_vec();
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
        .sorted()
        .dedup()
        .take(LISTED)
        .map(increment)
        .filter(|one| one.amount.is_none_or(|amount| amount >= 0))
        .collect()
}

impl SelectorForm {
    fn of(request: &Request, index: usize, offered: &[(CounterOrList, &str)]) -> Self {
        let selector = &request.selectors[index];
        let mut free = Vec::new();
        let mut others = Vec::new();
        for clause in selector.clauses.iter().skip(1 + selector.match_labels.len()) {
            if let Clause::Level { which, key, free: bounds, .. } = clause {
                free.push(FreeRoom { which: *which, key: key.clone(), least: Some(bounds.min) });
            }
            if !clause.is_only_least_free() {
                others.push(clause.to_string());
            }
        }
        let unused = offered.iter().map(|&(which, key)| FreeRoom { which, key: key.to_owned(), least: None });
        let free = free.into_iter().chain(unused).sorted_by_key(|room| (room.which, room.key.clone()));
        Self {
            title: request.title_of(index),
            takes_allocated: selector.takes_allocated(),
            labels: selector.match_labels.clone(),
            free: free.dedup_by(|a, b| (a.which, &a.key) == (b.which, &b.key)).collect(),
            others,
            can_be_removed: request.selectors.len() > 1 && selector.name != "required",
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

impl Control {
    /// None if the request or the selector is gone.
    pub(crate) fn changes(&self, target: &Target, store: &Store) -> Option<Vec<Change>> {
        let request = find(store, target)?;
        match self {
            Self::Add { count } | Self::Remove { count, .. } if *count != request.selectors.len() => Some(Vec::new()),
            Self::Add { .. } => Some(add_selector(request)),
            Self::Remove { selector, .. } => {
                let site = request.selectors.get(*selector)?.site.as_ref()?;
                Some(vec![Change::prune(&steps_of(&site.path), &["spec"])])
            }
            Self::Increment(Increment { key, amount }) => {
                let [verb, by] = ["action", "amount"].map(|field| ["spec", "counters", key, field]);
                Some(match amount {
                    Some(amount) => vec![Change::set(&verb, "Increment"), Change::set(&by, amount)],
                    None => vec![Change::prune(&verb, &["spec"]), Change::prune(&by, &["spec"])],
                })
            }
            Self::Packed(is_packed) => {
                Some(vec![Change::set(&["spec", "scheduling"], if *is_packed { "Packed" } else { "Distributed" })])
            }
            Self::PolicySelector(wanted) => {
                let path = ["spec", "multiClusterSetting", "policySelector", "matchLabels"];
                Some(labels::changes(&path, &path[..2], &find_routed(store, request)?.selector.match_labels, wanted))
            }
            Self::State { selector, .. } | Self::Labels { selector, .. } | Self::Free { selector, .. } => {
                Some(self.change_selector(request, request.selectors.get(*selector)?))
            }
        }
    }

    fn change_selector(&self, request: &Request, selector: &Selector) -> Vec<Change> {
        let is_unwritten = has_no_selectors(request);
        let path = if is_unwritten { "spec.selectors[0]".to_owned() } else { format!("spec.{}", selector.name) };
        let path = steps_of(&path);
        let mut changes = Vec::from_iter(is_unwritten.then(|| Change::set(&path[..2], &[any_ready()])));
        match self {
            Self::State { takes_allocated, .. } => {
                let state = if *takes_allocated { State::Allocated } else { State::Ready };
                changes.push(Change::set(&[&path[..], &["gameServerState"]].concat(), state.as_str()));
            }
            Self::Labels { labels: wanted, .. } => {
                let field = [&path[..], &["matchLabels"]].concat();
                changes.extend(labels::changes(&field, &path, &selector.match_labels, wanted));
            }
            Self::Free { room: FreeRoom { which, key, least }, .. } => {
                let field = [&path[..], &[which.field(), key, "minAvailable"]].concat();
                changes.push(least.map_or_else(|| Change::prune(&field, &path), |least| Change::set(&field, &least)));
            }
            _ => {}
        }
        changes
    }
}

fn any_ready() -> serde_json::Value {
    json!({"gameServerState": State::Ready.as_str()})
}

fn has_no_selectors(request: &Request) -> bool {
    request.selectors.iter().all(|selector| selector.site.is_none())
}

/// It takes Ready servers with the labels of the last one. In the old form it comes before `required`.
fn add_selector(request: &Request) -> Vec<Change> {
    if has_no_selectors(request) {
        return vec![Change::set(&["spec", "selectors"], &[any_ready(), any_ready()])];
    }
    let mut added = any_ready();
    if let Some(last) = request.selectors.last().filter(|last| !last.match_labels.is_empty()) {
        added["matchLabels"] = json!(last.match_labels);
    }
    let is_old_form = request.selectors.iter().any(|selector| selector.name == "required");
    vec![match request.selectors.len() - usize::from(is_old_form) {
        0 => Change::set(&["spec", "preferred"], &[added]),
        end => Change::set(&["spec", if is_old_form { "preferred" } else { "selectors" }, &end.to_string()], &added),
    }]
}
