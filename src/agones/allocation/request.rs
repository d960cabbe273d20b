//! A GameServerAllocation. It has no CRD: its decoder ignores unknown fields, and its validator refuses the rest.

use std::sync::Arc;

use super::action::{self, CounterOrListAction};
use crate::agones::priority::{KEY, ORDER, ORDERS, Priority, SchedulingStrategy, TYPE, TYPES};
use crate::agones::routing::RoutedRequest;
use crate::agones::selector::{self, Clause, Selector, WrittenIn};
use crate::agones::server::{CounterOrList, GameServer, ServerState};
use crate::agones::servers::Servers;
use crate::base::source::{Identity, Located};
use crate::diagnostic::{Code, Findings};
use crate::kube::{Labels, meta};
use crate::manifest::{Field, Fingerprint, Keys, Prop, Shape, optional};

const PRIORITY: Shape =
    Shape::Object(Keys::Known, &[Prop { shape: &Shape::Text, ..TYPE }, KEY, Prop { shape: &Shape::Text, ..ORDER }]);

const PATCH: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("labels", &meta::LABELS).about("Labels that the picked server gets."),
        optional("annotations", &meta::ANNOTATIONS).opaque().about("Annotations that the picked server gets."),
    ],
);

const SPEC: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("selectors", &Shape::List(&selector::SHAPE))
            .about("The servers that would do; the first selector with any match wins."),
        optional("preferred", &Shape::List(&selector::SHAPE))
            .about("The older form of `selectors`, tried in order before `required`."),
        optional("required", &selector::SHAPE).about("The older form of the last selector."),
        optional("scheduling", &Shape::Defaulted(&SchedulingStrategy::NAMES))
            .about("`Packed`, the default, picks from the busiest node, and `Distributed` from any."),
        optional("priorities", &Shape::List(&PRIORITY))
            .about("Counters and lists that decide between the matching servers."),
        optional("metadata", &PATCH).about("Labels and annotations for the picked server."),
        optional("counters", &action::COUNTERS).about("Changes to the picked server's counters, by name."),
        optional("lists", &action::LISTS).about("Changes to the picked server's lists, by name."),
        optional("multiClusterSetting", &RoutedRequest::SETTING)
            .about("Sends the request to the clusters that policies name."),
    ],
);

const METADATA: Shape =
    Shape::Object(Keys::Open, &[optional("name", &Shape::Text), optional("namespace", &Shape::Text)]);
pub const REQUEST: Shape = Shape::Partial(
    Keys::Known,
    &[optional("spec", &SPEC).about("Which server to get, and what to change on it."), optional("metadata", &METADATA)],
    "apiVersion kind status",
);

#[derive(Clone, Debug)]
pub struct Request {
    pub id: Arc<Identity>,
    pub selectors: Vec<Selector>,
    pub scheduling: Located<SchedulingStrategy>,
    pub priorities: Vec<Priority>,
    pub labels: Labels,
    pub annotations: Labels,
    pub actions: Vec<CounterOrListAction>,
}

impl Request {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        REQUEST.check(root, findings);
        let spec = root.get("spec");
        let [scheduling, patch] = ["scheduling", "metadata"].map(|key| spec.get(key));
        for priority in spec.get("priorities").items() {
            check_priority(&priority, findings);
        }
        let mut actions = Vec::new();
        for which in CounterOrList::BOTH {
            actions.extend(
                spec.get(which.field())
                    .keyed()
                    .map(|(key, action)| CounterOrListAction::read(which, key, &action, findings)),
            );
        }
        Self {
            id: root.owner.clone(),
            selectors: read_selectors(&spec, findings),
            scheduling: SchedulingStrategy::read(&scheduling, SchedulingStrategy::Packed),
            priorities: spec.get("priorities").list(Priority::read),
            labels: patch.get("labels").string_map(),
            annotations: patch.get("annotations").string_map(),
            actions,
        }
    }

    /// Why a server is not in this request's pool at all.
    pub fn excludes(&self, server: &GameServer) -> Option<&'static str> {
        if server.id.namespace != self.id.namespace { Some("in another namespace") } else { server.why_unavailable() }
    }

    /// Whether any selector would match `server`, were it in `state`.
    pub fn could_pick(&self, server: &GameServer, state: &ServerState) -> bool {
        self.excludes(server).is_none() && self.selectors.iter().any(|selector| selector.matches(state))
    }

    /// The servers that it could get as they are.
    pub fn matches(&self, servers: &Servers) -> Vec<usize> {
        let is_match =
            |&server: &usize| self.selectors.iter().any(|selector| selector.matches(&servers[server].status));
        servers.in_namespace_of(&self.id).pool.iter().copied().filter(is_match).collect()
    }

    /// The heading of each of a verdict's checks.
    pub fn clauses(&self) -> Vec<String> {
        let mut clauses = Vec::new();
        for (index, selector) in self.selectors.iter().enumerate() {
            let owner = if self.selectors.len() > 1 { format!("{}: ", self.title_of(index)) } else { String::new() };
            clauses.extend(selector.clauses.iter().map(|clause| format!("{owner}{clause}")));
        }
        clauses
    }

    /// A selector by the field that it is written in: "selector #2", "preferred #1" or "required".
    pub fn title_of(&self, index: usize) -> String {
        let selector = &self.selectors[index];
        match selector.written_in {
            WrittenIn::Selectors => format!("selector #{}", index + 1),
            WrittenIn::Preferred => format!("preferred #{}", index + 1),
            WrittenIn::Required if selector.site.is_none() => "the default selector".to_owned(),
            WrittenIn::Required => "required".to_owned(),
        }
    }

    /// The same request, as a policy hands it on.
    pub fn sent_to(&self, namespace: &str) -> Self {
        let id = Identity { namespace: namespace.to_owned(), ..Identity::clone(&self.id) };
        Self { id: Arc::new(id), ..self.clone() }
    }

    /// The counters and lists that its selectors and actions name.
    pub fn levels(&self) -> impl Iterator<Item = (CounterOrList, &str)> {
        let selected = self.selectors.iter().flat_map(|selector| &selector.clauses).filter_map(|clause| match clause {
            Clause::Level { which, key, .. } => Some((*which, key.as_str())),
            _ => None,
        });
        selected.chain(self.actions.iter().map(|action| (action.which, action.key.as_str())))
    }

    pub fn reallocates(&self) -> bool {
        self.selectors.iter().any(Selector::takes_allocated)
    }

    pub fn is_packed(&self) -> bool {
        self.scheduling.value == SchedulingStrategy::Packed
    }

    pub fn is_random(&self) -> bool {
        !self.is_packed() && self.priorities.is_empty()
    }

    /// The sort keys, in words.
    pub fn order(&self) -> String {
        let mut keys = Vec::new();
        if self.is_packed() {
            keys.push("most Allocated servers on its node, then most Ready".to_owned());
        }
        keys.extend(self.priorities.iter().map(Priority::describe));
        keys.push(if self.is_random() { "any server that fits, at random" } else { "name" }.to_owned());
        format!("{}: {}", self.scheduling.value.as_str(), keys.join(", then "))
    }

    /// How many values it adds to a picked server.
    pub fn additions(&self) -> usize {
        self.labels.size() + self.annotations.size() + self.actions.iter().map(|action| action.add.len()).sum::<usize>()
    }

    /// The work that one server or one send takes.
    pub fn cost(&self) -> usize {
        let selecting: usize = self.selectors.iter().map(|selector| selector.cost() + self.priorities.len()).sum();
        selecting
            + self.labels.len()
            + self.annotations.len()
            + self.actions.iter().map(CounterOrListAction::cost).sum::<usize>()
    }
}

/// All three forms are validated, even those that go unused.
fn read_selectors(spec: &Field, findings: &mut Findings) -> Vec<Selector> {
    let [required, preferred] = ["required", "preferred"].map(|key| spec.get(key));
    let mut read_list = |written_in, list: &Field| -> Vec<Selector> {
        list.items().map(|field| Selector::read(written_in, &field, findings)).collect()
    };
    let current = read_list(WrittenIn::Selectors, &spec.get("selectors"));
    let mut legacy = read_list(WrittenIn::Preferred, &preferred);
    legacy.push(Selector::read(WrittenIn::Required, &required, findings));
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
    for hidden in [required, preferred] {
        if hidden.node.is_some_and(|node| node.fingerprint() != Fingerprint::default()) {
            let message = format!("{} is ignored, because `selectors` is set.", hidden.label());
            findings.add(Code::HiddenSelectors, &hidden.site(), message);
        }
    }
    current
}

fn check_priority(priority: &Field, findings: &mut Findings) {
    let [kind, order] = ["type", "order"].map(|key| priority.get(key));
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
