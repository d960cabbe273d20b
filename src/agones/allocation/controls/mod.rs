//! The changes that the controls of a request's form make.

mod form;

use serde_json::json;

pub use form::{FreeRoom, Increment, PolicyLabels, PolicySelector, RequestForm, SelectorForm};

use super::request::Request;
use crate::agones::selector::WrittenIn;
use crate::agones::server::GameServerState;
use crate::answer::{Change, Target, steps_of};
use crate::base::{apply, exchanged};
use crate::kube::{Labels, labels};
use crate::store::Store;
use form::{find_request, find_routed};

/// A selector goes by its index. `count` is how many there were, so that a repeat adds or removes no other.
#[apply(exchanged)]
pub enum RequestControl {
    State { selector: usize, takes_allocated: bool },
    Labels { selector: usize, labels: Labels },
    Free { selector: usize, room: FreeRoom },
    Add { count: usize },
    Remove { selector: usize, count: usize },
    Increment(Increment),
    Packed(bool),
    PolicySelector(Labels),
}

impl RequestControl {
    /// None if the request or the selector is gone.
    pub(crate) fn changes(&self, target: &Target, store: &Store) -> Option<Vec<Change>> {
        let request = find_request(store, target)?;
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
            Self::State { selector, takes_allocated } => change_selector(request, *selector, |path| {
                let state = if *takes_allocated { GameServerState::Allocated } else { GameServerState::Ready };
                vec![Change::set(&[path, &["gameServerState"]].concat(), state.as_str())]
            }),
            Self::Labels { selector, labels: wanted } => {
                let current = &request.selectors.get(*selector)?.match_labels;
                change_selector(request, *selector, |path| {
                    labels::changes(&[path, &["matchLabels"]].concat(), path, current, wanted)
                })
            }
            Self::Free { selector, room: FreeRoom { which, key, least } } => {
                change_selector(request, *selector, |path| {
                    let field = [path, &[which.field(), key, "minAvailable"]].concat();
                    vec![least.map_or_else(|| Change::prune(&field, path), |least| Change::set(&field, &least))]
                })
            }
        }
    }
}

/// `changes_at` is given the selector's path. The default selector is written out first, so that it has one.
fn change_selector(
    request: &Request,
    index: usize,
    changes_at: impl Fn(&[&str]) -> Vec<Change>,
) -> Option<Vec<Change>> {
    let selector = request.selectors.get(index)?;
    if has_no_selectors(request) {
        let mut changes = vec![Change::set(&["spec", "selectors"], &[any_ready()])];
        changes.extend(changes_at(&["spec", "selectors", "0"]));
        return Some(changes);
    }
    Some(changes_at(&steps_of(&format!("spec.{}", selector.path))))
}

fn any_ready() -> serde_json::Value {
    json!({"gameServerState": GameServerState::Ready.as_str()})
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
    let is_old_form = request.selectors.iter().any(|selector| selector.written_in == WrittenIn::Required);
    vec![match request.selectors.len() - usize::from(is_old_form) {
        0 => Change::set(&["spec", "preferred"], &[added]),
        end => Change::set(&["spec", if is_old_form { "preferred" } else { "selectors" }, &end.to_string()], &added),
    }]
}
