//! What an allocation does to a counter or a list of its pick. An action never fails the allocation.

use crate::agones::server::{Counter, CounterOrList, List, MAX_LIST_CAPACITY, ServerState};
use crate::base::source::Site;
use crate::base::{Int, words};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Field, Keys, Shape, optional};

pub const COUNTERS: Shape = Shape::Map(&Shape::Object(
    Keys::Known,
    &[
        optional("action", &Shape::Text)
            .offering(&Shape::OneOf(&VERBS))
            .about("Whether the count goes up or down by `amount`."),
        optional("amount", &Shape::INT64).about("How much the count changes."),
        optional("capacity", &Shape::INT64).about("A new capacity, which is set first."),
    ],
));

pub const LISTS: Shape = Shape::Map(&Shape::Object(
    Keys::Known,
    &[
        optional("addValues", &Shape::TEXTS).about("Values to add, as far as there is room."),
        optional("deleteValues", &Shape::TEXTS).about("Values to remove, after any have been added."),
        optional("capacity", &Shape::INT64).about("A new capacity, which is set first."),
    ],
));

const VERBS: [&str; 2] = ["Increment", "Decrement"];

#[derive(Clone, Debug)]
pub struct CounterOrListAction {
    pub which: CounterOrList,
    pub key: String,
    capacity: Option<i64>,
    /// A counter's change. None if there is no verb, or a misspelt one.
    pub step: Option<i64>,
    pub add: Vec<String>,
    delete: Vec<String>,
    pub site: Site,
}

/// How an action went, if not as it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionProblem {
    NoSuchKey,
    Overfilled,
    Wrapped,
    LostInSwap,
}

impl CounterOrListAction {
    pub fn read(which: CounterOrList, key: &str, field: &Field, findings: &mut Findings) -> Self {
        let limit = field.get("capacity");
        let mut capacity = limit.int();
        if capacity.is_some_and(i64::is_negative) {
            findings.push(limit.must("not be negative"));
        }
        if which == CounterOrList::List && capacity.take_if(|capacity| *capacity > MAX_LIST_CAPACITY).is_some() {
            findings.add(
                Code::SkippedAction,
                &limit.site(),
                "A list holds at most 1000 values, so this capacity is not set.",
            );
        }
        let (step, add, delete) = match which {
            CounterOrList::Counter => (read_step(field, findings), Vec::new(), Vec::new()),
            CounterOrList::List => (None, field.get("addValues").strings(), field.get("deleteValues").strings()),
        };
        Self { which, key: key.to_owned(), capacity, step, add, delete, site: field.site() }
    }

    /// Whether it only takes up room.
    pub fn fills(&self) -> bool {
        self.step.is_some_and(i64::is_positive) || (!self.add.is_empty() && self.delete.is_empty())
    }

    pub fn cost(&self) -> usize {
        1 + (self.add.len() + self.delete.len()) * (1 + self.add.len() / 8)
    }

    pub fn apply(&self, server: &mut ServerState) -> Option<ActionProblem> {
        let outcome = match self.which {
            CounterOrList::Counter => server.counters.get_mut(&self.key).map(|counter| self.apply_to_counter(counter)),
            CounterOrList::List => server.lists.get_mut(&self.key).map(|list| self.apply_to_list(list)),
        };
        outcome.unwrap_or(Some(ActionProblem::NoSuchKey))
    }

    fn apply_to_counter(&self, counter: &mut Counter) -> Option<ActionProblem> {
        if let Some(capacity) = self.capacity.map(Int) {
            *counter = Counter { count: counter.count.min(capacity), capacity };
        }
        let (count, wrapped) = counter.count.0.overflowing_add(self.step?);
        counter.count = Int(count).min(counter.capacity).max(Int(0));
        if wrapped {
            Some(ActionProblem::Wrapped)
        } else {
            (count > counter.capacity.0).then_some(ActionProblem::Overfilled)
        }
    }

    fn apply_to_list(&self, list: &mut List) -> Option<ActionProblem> {
        if let Some(capacity) = self.capacity {
            list.capacity = Int(capacity);
            list.values.truncate(capacity as usize);
        }
        let mut lost = false;
        if !self.add.is_empty() {
            for value in &self.add {
                if !list.values.contains(value) {
                    lost |= list.values.len() as i64 >= list.capacity.0;
                    list.values.push(value.clone());
                }
            }
            list.values.truncate(list.capacity.0 as usize);
        }
        let before = list.values.len();
        list.values.retain(|value| !self.delete.contains(value));
        lost.then_some(if list.values.len() < before { ActionProblem::LostInSwap } else { ActionProblem::Overfilled })
    }
}

fn read_step(field: &Field, findings: &mut Findings) -> Option<i64> {
    let [verb, amount] = ["action", "amount"].map(|key| field.get(key));
    if verb.is_set() != amount.is_set() {
        findings.push(field.must("have both `action` and `amount`, or neither"));
    }
    if amount.int().is_some_and(i64::is_negative) {
        findings.push(amount.must("not be negative"));
    }
    match verb.text()? {
        "Increment" => amount.int(),
        "Decrement" => amount.int()?.checked_neg(),
        other => {
            let warning = verb.error(
                Code::SkippedAction,
                format!("{} is neither `Increment` nor `Decrement`, so the count does not change.", words::code(other)),
            );
            findings.push(verb.fix_slip(warning, VERBS));
            None
        }
    }
}
