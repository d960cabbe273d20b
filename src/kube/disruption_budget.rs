//! PodDisruptionBudgets: how many of some pods an eviction must leave healthy.

use std::fmt;
use std::sync::Arc;

use super::int_or_percent::IntOrPercent;
use super::{LabelSelector, meta};
use crate::base::source::{Identity, Located, Site};
use crate::diagnostic::{Code, Findings};
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const AMOUNT: Shape = Shape::Ruled(&IntOrPercent::SHAPE, |field, findings| {
    if matches!(IntOrPercent::read(field), Some(IntOrPercent::Percent(101..))) {
        findings.push(field.must("be at most `100%`"));
    }
});

pub const MIN_AVAILABLE: Prop =
    optional("minAvailable", &AMOUNT).about("How many of its pods must stay Ready, with a percentage rounded up.");
pub const MAX_UNAVAILABLE: Prop =
    optional("maxUnavailable", &AMOUNT).about("How many replicas may be missing, with a percentage rounded up.");
pub const ALWAYS_ALLOW: &str = "AlwaysAllow";
pub const UNHEALTHY_POLICY: Prop =
    optional("unhealthyPodEvictionPolicy", &Shape::OneOf(&["IfHealthyBudget", ALWAYS_ALLOW]))
        .about("With `AlwaysAllow`, a pod that is not Ready can always be evicted.");
const SELECTOR: Prop =
    optional("selector", &LabelSelector::SHAPE).about("Its pods: all of the namespace with `{}`, and none without it.");

const CONDITION: Shape = Shape::Object(
    Keys::Open,
    &[optional("reason", &Shape::OneOf(&["SyncFailed"])).about("`SyncFailed` if its pods' controller has no scale.")],
);
const STATUS: Shape = Shape::Object(
    Keys::Open,
    &[optional("conditions", &Shape::List(&CONDITION)).about("Whether its numbers could be worked out.")],
);

/// What a budget asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threshold {
    MinAvailable(IntOrPercent),
    MaxUnavailable(IntOrPercent),
    Neither,
}

impl Threshold {
    pub const ONE_AT_A_TIME: Self = Self::MaxUnavailable(IntOrPercent::Pods(1));

    /// Whether it goes by the replicas that the pods' controllers ask for.
    pub fn needs_scale(self) -> bool {
        matches!(self, Self::MinAvailable(IntOrPercent::Percent(_)) | Self::MaxUnavailable(_))
    }
}

/// As it is written.
impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MinAvailable(amount) => write!(f, "{}: {amount}", MIN_AVAILABLE.key),
            Self::MaxUnavailable(amount) => write!(f, "{}: {amount}", MAX_UNAVAILABLE.key),
            Self::Neither => f.write_str("neither field"),
        }
    }
}

#[derive(Debug)]
pub struct DisruptionBudget {
    pub id: Arc<Identity>,
    pub selector: Option<LabelSelector>,
    pub selector_site: Site,
    pub threshold: Located<Threshold>,
    pub always_allows_unhealthy: bool,
    /// Whether its status says that the controller of some pod has no scale.
    pub has_failed_sync: bool,
    /// Whether it has a status at all, which would say so.
    pub is_synced: bool,
}

impl DisruptionBudget {
    pub const SHAPE: Shape = meta::object(&[
        meta::spec(&Shape::Object(Keys::Known, &[SELECTOR, MIN_AVAILABLE, MAX_UNAVAILABLE, UNHEALTHY_POLICY])),
        meta::unchecked_status(&STATUS),
    ]);

    /// Whether its status shows that its pods' controllers have a scale, or that they have none.
    pub fn shows_scale(&self) -> bool {
        self.is_synced && self.threshold.value.needs_scale()
    }

    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        let spec = root.get("spec");
        let [least, most, selector] = [MIN_AVAILABLE, MAX_UNAVAILABLE, SELECTOR].map(|prop| spec.get(prop.key));
        if least.is_set() && most.is_set() {
            findings.push(most.must("be left out, since `minAvailable` is set"));
        }
        let read = selector.if_set(LabelSelector::read);
        if let Some(problem) = read.as_ref().and_then(LabelSelector::problem) {
            let message = format!("{problem} {}", selector.refusal());
            findings.push(selector.error_about(&problem, Code::InvalidValue, message));
        }
        let threshold = match (IntOrPercent::read(&least), IntOrPercent::read(&most)) {
            (Some(amount), _) => least.locate(Threshold::MinAvailable(amount)),
            (_, Some(amount)) => most.locate(Threshold::MaxUnavailable(amount)),
            _ => spec.locate(Threshold::Neither),
        };
        let conditions = root.get("status").get("conditions");
        Self {
            id: root.owner.clone(),
            selector: read,
            selector_site: selector.site(),
            threshold,
            always_allows_unhealthy: spec.get(UNHEALTHY_POLICY.key).str() == ALWAYS_ALLOW,
            is_synced: conditions.items().next().is_some(),
            has_failed_sync: conditions.items().any(|condition| condition.get("reason").str() == "SyncFailed"),
        }
    }
}
