//! Priorities. Preemption is not simulated, so they serve only to say where it could overturn an answer.

use std::sync::Arc;

use crate::base::source::{Identity, Site};
use crate::manifest::{Field, Keys, Prop, Shape, optional, unchecked};

pub const PREEMPTION_POLICY: Prop = unchecked("preemptionPolicy", &Shape::OneOf(&["PreemptLowerPriority", "Never"]))
    .about("Whether a pod may evict those of lower priority to make room.");

/// What a pod spec says.
#[derive(Clone, Debug, Default)]
pub struct WrittenPriority {
    value: Option<i64>,
    /// Empty if it names none.
    pub class: String,
    pub site: Option<Box<Site>>,
    never_preempts: bool,
}

#[derive(Debug)]
pub struct PriorityClass {
    pub id: Arc<Identity>,
    value: i64,
    is_default: bool,
    never_preempts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Priority<'a> {
    /// None for a class that is not pasted.
    value: Option<i64>,
    class: &'a str,
    never_preempts: bool,
}

fn never_preempts(field: &Field) -> bool {
    field.get("preemptionPolicy").str() == "Never"
}

impl PriorityClass {
    pub const SHAPE: Shape = Shape::Partial(
        Keys::Known,
        &[
            optional("value", &Shape::INT32).about("The priority, where the larger number wins."),
            optional("globalDefault", &Shape::Bool).about("Whether pods that name no class get this one."),
            PREEMPTION_POLICY,
        ],
        "apiVersion kind metadata description",
    );

    pub fn read(root: &Field) -> Self {
        Self {
            id: root.owner.clone(),
            value: root.get("value").int().unwrap_or(0),
            is_default: root.get("globalDefault").is_true(),
            never_preempts: never_preempts(root),
        }
    }

    /// The name by which a pod gets it, with `""` for a pod that names none.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.id.name.as_str()].into_iter().chain(self.is_default.then_some(""))
    }
}

impl WrittenPriority {
    pub fn read(spec: &Field) -> Self {
        let class = spec.get("priorityClassName");
        Self {
            value: spec.get("priority").int(),
            class: class.string(),
            site: class.if_set(|name| Box::new(name.site())),
            never_preempts: never_preempts(spec),
        }
    }

    pub fn resolve<'c>(&self, class_named: impl FnOnce(&str) -> Option<&'c PriorityClass>) -> Priority<'_> {
        let class = class_named(&self.class);
        let built_in = match self.class.as_str() {
            "" => Some(0),
            "system-cluster-critical" => Some(2_000_000_000),
            "system-node-critical" => Some(2_000_001_000),
            _ => None,
        };
        Priority {
            value: self.value.or(class.map(|class| class.value)).or(built_in),
            class: &self.class,
            never_preempts: self.never_preempts || class.is_some_and(|class| class.never_preempts),
        }
    }
}

impl<'a> Priority<'a> {
    /// Its class, if that is neither pasted nor built in.
    pub fn missing_class(self) -> Option<&'a str> {
        self.value.is_none().then_some(self.class)
    }

    pub fn may_preempt(self, victim: Self) -> bool {
        !self.never_preempts
            && match self.value.zip(victim.value) {
                Some((own, other)) => own > other,
                None => self.class != victim.class,
            }
    }
}
