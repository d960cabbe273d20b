//! A Deployment's `strategy`, and the `updateStrategy` of other kinds.

use super::validation::{checked, demand};
use crate::base::source::Site;
use crate::diagnostic::Findings;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const STEP: Shape = Shape::Custom(|field, findings| {
    if Step::read(field).is_none() {
        let error = field.must("be a whole number from 0 up, or a whole percentage such as `25%`");
        findings.push(if field.str().parse::<u16>().is_ok() { field.fix_value(error, field.str()) } else { error });
    }
});

const STEPS: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("maxSurge", &STEP).about("How many may exist beyond `replicas` during an update, `25%` by default."),
        optional("maxUnavailable", &STEP).about("How many may be missing during an update, `25%` by default."),
    ],
);

const UPDATE_TYPE: Prop = optional("type", &Shape::Defaulted(&["RollingUpdate", "OnDelete"]))
    .about("With `OnDelete`, a changed template replaces no pod.");
const ROLLING_FROM: Prop = optional("rollingUpdate", &PARTITION).about("Which pods are replaced.");

pub const OF_STATEFUL_SET: Shape =
    Shape::Ruled(&Shape::Object(Keys::Known, &[UPDATE_TYPE, ROLLING_FROM]), |strategy, findings| {
        let block = strategy.get("rollingUpdate");
        let is_allowed = !block.is_set() || strategy.get("type").str() != "OnDelete";
        demand(&block, is_allowed, "be left out, or null, with `type: OnDelete`", findings);
    });
const PARTITION: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("partition", &Shape::COUNT32).about("The pods below this ordinal keep their template."),
        checked("maxUnavailable", &STEP),
    ],
);

pub const OF_DAEMON_SET: Shape = Shape::Ruled(
    &Shape::Object(Keys::Known, &[UPDATE_TYPE, checked("rollingUpdate", &STEPS)]),
    |strategy, findings| {
        let block = strategy.get("rollingUpdate");
        let surges = Step::read(&block.get("maxSurge")).is_some_and(|step| !step.is_zero());
        let makes_room = Step::read(&block.get("maxUnavailable")).is_none_or(|step| !step.is_zero());
        let is_allowed = surges != makes_room || strategy.get("type").str() == "OnDelete";
        demand(
            &block,
            is_allowed,
            "have a 0 in one of `maxSurge` and `maxUnavailable`, which is 1 by default",
            findings,
        );
    },
);

/// Whether an `updateStrategy` leaves some of the old pods running for good.
pub fn keeps_old_pods(strategy: &Field) -> bool {
    strategy.get(UPDATE_TYPE.key).str() == "OnDelete" || strategy.get(ROLLING_FROM.key).get("partition").int() > Some(0)
}

#[derive(Clone, Debug)]
pub struct Strategy {
    /// None for `Recreate`.
    pub rolling: Option<RollingUpdate>,
    /// Its `maxUnavailable`, or the nearest field to it that is written.
    pub site: Site,
}

#[derive(Clone, Copy, Debug)]
pub struct RollingUpdate {
    max_surge: Step,
    max_unavailable: Step,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Pods(u64),
    Percent(u64),
}

/// The two steps of a rolling update, in pods.
#[derive(Clone, Copy)]
pub struct Pace {
    pub surge: usize,
    pub unavailable: usize,
}

impl Step {
    fn read(field: &Field) -> Option<Self> {
        match field.str().strip_suffix('%') {
            Some(digits) if digits.starts_with('+') => None,
            Some(digits) => Some(Self::Percent(digits.parse::<u32>().ok()?.into())),
            None => Some(Self::Pods(i32::try_from(field.int()?).ok()?.try_into().ok()?)),
        }
    }

    fn is_zero(self) -> bool {
        matches!(self, Self::Pods(0) | Self::Percent(0))
    }
}

impl Strategy {
    pub const SHAPE: Shape = Shape::Object(
        Keys::Known,
        &[
            optional("type", &Shape::Defaulted(&["RollingUpdate", "Recreate"]))
                .about("Whether pods are replaced step by step, or all are deleted first."),
            optional("rollingUpdate", &STEPS).about("The size of each step of an update."),
        ],
    );

    pub fn read(field: &Field, findings: &mut Findings) -> Self {
        let block = field.get("rollingUpdate");
        let [surge, unavailable] = ["maxSurge", "maxUnavailable"].map(|key| block.get(key));
        let [max_surge, max_unavailable] =
            [&surge, &unavailable].map(|step| Step::read(step).unwrap_or(Step::Percent(25)));
        let is_recreate = field.get("type").str() == "Recreate";
        if is_recreate && block.is_set() {
            findings.push(block.must("be left out, or null, with `type: Recreate`"));
        } else if matches!(max_unavailable, Step::Percent(101..)) {
            findings.push(unavailable.must("be at most `100%`"));
        } else if max_surge.is_zero() && max_unavailable.is_zero() {
            findings.push(unavailable.must("not be 0 while `maxSurge` is 0"));
        }
        Self {
            rolling: (!is_recreate).then_some(RollingUpdate { max_surge, max_unavailable }),
            site: unavailable.site(),
        }
    }
}

impl RollingUpdate {
    pub fn pace(self, replicas: usize) -> Pace {
        let pods = |step, divide: fn(u64, u64) -> u64| match step {
            Step::Pods(pods) => pods.min(replicas as u64) as usize,
            Step::Percent(percent) => divide(percent.min(100) * replicas as u64, 100) as usize,
        };
        let surge = pods(self.max_surge, u64::div_ceil);
        let unavailable = pods(self.max_unavailable, u64::div_euclid);
        // If both round to 0, the controller lets one pod go.
        Pace { surge, unavailable: if surge == 0 { unavailable.max(1) } else { unavailable } }
    }
}
