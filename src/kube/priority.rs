//! Priorities: which pod the scheduler tries first, and which it may evict for another.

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PodPriority {
    /// None for a class that the input does not show.
    pub value: Option<i64>,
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

    /// That of a pod which is made now. `class` is the one that it names, or else the default one.
    pub fn of_new_pod(&self, class: Option<&PriorityClass>) -> PodPriority {
        let built_in = match self.class.as_str() {
            "" => Some(0),
            "system-cluster-critical" => Some(2_000_000_000),
            "system-node-critical" => Some(2_000_001_000),
            _ => None,
        };
        PodPriority {
            value: class.map(|class| class.value).or(self.value).or(built_in),
            never_preempts: class.map_or(self.never_preempts, |class| class.never_preempts),
        }
    }

    /// A Pod keeps what it was given, whatever has become of its class.
    pub fn of_pasted_pod(&self, class: Option<&PriorityClass>) -> PodPriority {
        let priority = self.of_new_pod(class.filter(|_| self.value.is_none()));
        PodPriority { never_preempts: priority.never_preempts || self.never_preempts, ..priority }
    }
}

impl PodPriority {
    /// For putting pods in order, where an unknown one counts as 0.
    pub fn rank(self) -> i64 {
        self.value.unwrap_or(0)
    }

    pub fn preempts(self) -> bool {
        !self.never_preempts
    }

    /// False where either is unknown.
    pub fn may_preempt(self, victim: Self) -> bool {
        self.preempts() && self.value.zip(victim.value).is_some_and(|(own, other)| own > other)
    }
}
