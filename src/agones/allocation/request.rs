//! A GameServerAllocation. It has no CRD: its decoder ignores unknown fields, and its validator refuses the rest.

use std::sync::Arc;

use super::action::{self, Action};
use super::selector::{self, Selector};
use crate::agones::priority::{ORDERS, Priority, TYPES};
use crate::agones::routing::RoutedRequest;
use crate::agones::server::{ALLOCATED, GameServer, READY, ServerState, Stock};
use crate::base::source::{Identity, Located};
use crate::diagnostic::{Code, Findings};
use crate::kube::{Labels, meta};
use crate::manifest::{Field, Keys, Shape, optional};

const PRIORITY: Shape = Shape::Object(
    Keys::Known,
    &[optional("type", &Shape::Text), optional("key", &Shape::Text), optional("order", &Shape::Text)],
);

const SPEC: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("selectors", &Shape::List(&selector::SHAPE)),
        optional("preferred", &Shape::List(&selector::SHAPE)),
        optional("required", &selector::SHAPE),
        optional("scheduling", &Shape::Text),
        optional("priorities", &Shape::List(&PRIORITY)),
        optional(
            "metadata",
            &Shape::Object(
                Keys::Known,
                &[optional("labels", &meta::LABELS), optional("annotations", &meta::ANNOTATIONS)],
            ),
        ),
        optional("counters", &action::COUNTERS),
        optional("lists", &action::LISTS),
        optional("multiClusterSetting", &RoutedRequest::SETTING),
    ],
);

const METADATA: Shape =
    Shape::Object(Keys::Open, &[optional("name", &Shape::Text), optional("namespace", &Shape::Text)]);
pub const REQUEST: Shape =
    Shape::Partial(Keys::Known, &[optional("spec", &SPEC), optional("metadata", &METADATA)], "apiVersion kind status");

#[derive(Debug)]
pub struct Request {
    pub id: Arc<Identity>,
    pub selectors: Vec<Selector>,
    pub packed: Located<bool>,
    pub priorities: Vec<Priority>,
    pub labels: Labels,
    pub annotations: Labels,
    pub actions: Vec<Action>,
}

impl Request {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        REQUEST.check(root, findings);
        let spec = root.get("spec");
        let (scheduling, patch) = (spec.get("scheduling"), spec.get("metadata"));
        if !["", "Packed", "Distributed"].contains(&scheduling.str()) {
            findings.push(scheduling.not_one_of(Code::InvalidValue, &["Packed", "Distributed"]));
        }
        spec.get("priorities").items().for_each(|priority| check_priority(&priority, findings));
        let mut actions = Vec::new();
        for stock in Stock::BOTH {
            actions.extend(
                spec.get(stock.field()).keyed().map(|(key, action)| Action::read(stock, key, &action, findings)),
            );
        }
        Self {
            id: root.owner.clone(),
            selectors: read_selectors(&spec, findings),
            packed: scheduling.locate(scheduling.str() != "Distributed"),
            priorities: spec.get("priorities").list(Priority::read),
            labels: patch.get("labels").string_map(),
            annotations: patch.get("annotations").string_map(),
            actions,
        }
    }

    /// Why a server is not in this request's pool at all.
    pub fn excludes(&self, server: &GameServer) -> Option<&'static str> {
        if server.id.namespace != self.id.namespace {
            Some("in another namespace")
        } else if server.deleting.is_some() {
            Some("being deleted")
        } else {
            (!server.is(READY) && !server.is(ALLOCATED)).then_some("neither Ready nor Allocated")
        }
    }

    /// Whether any selector would match `server`, were it in `state`.
    pub fn could_pick(&self, server: &GameServer, state: &ServerState) -> bool {
        self.excludes(server).is_none() && self.selectors.iter().any(|selector| selector.matches(state))
    }

    pub fn is_random(&self) -> bool {
        !self.packed.value && self.priorities.is_empty()
    }

    /// The sort keys, in words.
    pub fn order(&self) -> String {
        let nodes = ["most Allocated servers on its node", "most Ready"]
            .iter()
            .filter(|_| self.packed.value)
            .map(|&key| key.to_owned());
        let last = if self.is_random() { "any match, at random" } else { "name" };
        let keys: Vec<String> =
            nodes.chain(self.priorities.iter().map(Priority::describe)).chain([last.to_owned()]).collect();
        format!("{}: {}", if self.packed.value { "Packed" } else { "Distributed" }, keys.join(", then "))
    }

    /// How many values it adds to a picked server.
    pub fn additions(&self) -> usize {
        self.labels.size() + self.annotations.size() + self.actions.iter().map(|action| action.add.len()).sum::<usize>()
    }

    /// The work that one server or one send takes.
    pub fn cost(&self) -> usize {
        let selecting: usize = self.selectors.iter().map(|selector| selector.cost() + self.priorities.len()).sum();
        selecting + self.labels.len() + self.annotations.len() + self.actions.iter().map(Action::cost).sum::<usize>()
    }
}

/// All three forms are validated, even those that go unused.
fn read_selectors(spec: &Field, findings: &mut Findings) -> Vec<Selector> {
    let (required, preferred) = (spec.get("required"), spec.get("preferred"));
    let current: Vec<Selector> = spec.get("selectors").items().map(|field| Selector::read(&field, findings)).collect();
    let legacy: Vec<Selector> =
        preferred.items().chain([required.clone()]).map(|field| Selector::read(&field, findings)).collect();
    if current.is_empty() {
        if legacy.len() > 1 && !required.is_set() {
            findings.add(
                Code::PreferredFallback,
                &preferred.site(),
                "Without `required`, a request that no preferred selector suits gets any Ready server.",
            );
        }
        return legacy;
    }
    for hidden in [required, preferred].iter().filter(|hidden| hidden.node.is_some_and(|node| node.fingerprint() != 0))
    {
        findings.add(
            Code::HiddenSelectors,
            &hidden.site(),
            format!("{} is ignored, because `selectors` is set.", hidden.label()),
        );
    }
    current
}

fn check_priority(priority: &Field, findings: &mut Findings) {
    let (kind, order) = (priority.get("type"), priority.get("order"));
    if !TYPES.contains(&kind.str()) {
        findings.push(kind.fix_slip(priority.must("have the `type` `Counter` or `List`"), TYPES));
    }
    if priority.get("key").str().is_empty() {
        findings.push(priority.must("have a `key`"));
    }
    if !order.str().is_empty() && !ORDERS.contains(&order.str()) {
        findings.push(order.fix_slip(priority.must("have the `order` `Ascending` or `Descending`"), ORDERS));
    }
}
