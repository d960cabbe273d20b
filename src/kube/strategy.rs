//! A Deployment's `strategy`, and the `updateStrategy` of other kinds.

use super::int_or_percent::IntOrPercent;
use super::validation::{checked, demand};
use crate::base::source::Located;
use crate::diagnostic::Findings;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const STEPS: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("maxSurge", &IntOrPercent::SHAPE)
            .about("How many may exist beyond `replicas` during an update, `25%` by default."),
        optional("maxUnavailable", &IntOrPercent::SHAPE)
            .about("How many may be missing during an update, `25%` by default."),
    ],
);

const ABOUT_STEPS: &str = "The size of each step of an update.";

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
        checked("maxUnavailable", &IntOrPercent::SHAPE),
    ],
);

pub const OF_DAEMON_SET: Shape = Shape::Ruled(
    &Shape::Object(Keys::Known, &[UPDATE_TYPE, optional("rollingUpdate", &STEPS).about(ABOUT_STEPS)]),
    |strategy, findings| {
        let block = strategy.get("rollingUpdate");
        let surges = IntOrPercent::read(&block.get("maxSurge")).is_some_and(|step| !step.is_zero());
        let makes_room = IntOrPercent::read(&block.get("maxUnavailable")).is_none_or(|step| !step.is_zero());
        let is_allowed = surges != makes_room || strategy.get("type").str() == "OnDelete";
        demand(
            &block,
            is_allowed,
            "have a 0 in one of `maxSurge` and `maxUnavailable`, which is 1 by default",
            findings,
        );
    },
);

/// How old pods make way for those of a changed template.
#[derive(Clone, Copy, Debug)]
pub enum WorkloadStrategy {
    Rolling(RollingUpdate),
    Recreate,
    /// One at a time, from the last replica down to this one.
    Partition(usize),
    OnDelete,
    Paused,
}

#[derive(Clone, Copy, Debug)]
pub struct RollingUpdate {
    max_surge: IntOrPercent,
    max_unavailable: IntOrPercent,
}

/// The two steps of a rolling update, in pods.
#[derive(Clone, Copy)]
pub struct UpdatePace {
    pub surge: usize,
    pub unavailable: usize,
}

impl WorkloadStrategy {
    pub const SHAPE: Shape = Shape::Object(
        Keys::Known,
        &[
            optional("type", &Shape::Defaulted(&["RollingUpdate", "Recreate"]))
                .about("Whether pods are replaced step by step, or all are deleted first."),
            optional("rollingUpdate", &STEPS).about(ABOUT_STEPS),
        ],
    );

    /// Each is located at its `maxUnavailable` or its `partition`, or at the nearest field to that which is written.
    pub fn of_deployment(field: &Field, findings: &mut Findings) -> Located<Self> {
        let block = field.get("rollingUpdate");
        let [surge, unavailable] = ["maxSurge", "maxUnavailable"].map(|key| block.get(key));
        let [max_surge, max_unavailable] =
            [&surge, &unavailable].map(|step| IntOrPercent::read(step).unwrap_or(IntOrPercent::Percent(25)));
        let is_recreate = field.get("type").str() == "Recreate";
        if is_recreate && block.is_set() {
            findings.push(block.must("be left out, or null, with `type: Recreate`"));
        } else if matches!(max_unavailable, IntOrPercent::Percent(101..)) {
            findings.push(unavailable.must("be at most `100%`"));
        } else if max_surge.is_zero() && max_unavailable.is_zero() {
            findings.push(unavailable.must("not be 0 while `maxSurge` is 0"));
        }
        let rolling = Self::Rolling(RollingUpdate { max_surge, max_unavailable });
        unavailable.locate(if is_recreate { Self::Recreate } else { rolling })
    }

    pub fn of_stateful_set(field: &Field) -> Located<Self> {
        let partition = field.get(ROLLING_FROM.key).get("partition");
        on_delete(field).unwrap_or_else(|| partition.locate(Self::Partition(partition.count().unwrap_or(0))))
    }

    pub fn of_daemon_set(field: &Field) -> Located<Self> {
        let [surge, unavailable] = ["maxSurge", "maxUnavailable"].map(|key| field.get("rollingUpdate").get(key));
        let max_surge = IntOrPercent::read(&surge).unwrap_or(IntOrPercent::Pods(0));
        let max_unavailable = IntOrPercent::read(&unavailable).unwrap_or(IntOrPercent::Pods(1));
        on_delete(field)
            .unwrap_or_else(|| unavailable.locate(Self::Rolling(RollingUpdate { max_surge, max_unavailable })))
    }

    /// Whether a changed template leaves every pod as it is.
    pub fn replaces_nothing(self) -> bool {
        matches!(self, Self::OnDelete | Self::Paused)
    }
}

fn on_delete(strategy: &Field) -> Option<Located<WorkloadStrategy>> {
    let field = strategy.get(UPDATE_TYPE.key);
    (field.str() == "OnDelete").then(|| field.locate(WorkloadStrategy::OnDelete))
}

impl RollingUpdate {
    pub const ONE_AT_A_TIME: Self = Self { max_surge: IntOrPercent::Pods(0), max_unavailable: IntOrPercent::Pods(1) };

    pub fn with_one_unavailable(self) -> Self {
        Self { max_unavailable: IntOrPercent::Pods(1), ..self }
    }

    /// For a Deployment.
    pub fn pace(self, replicas: usize) -> UpdatePace {
        UpdatePace::new(
            self.max_surge.pods(replicas, u64::div_ceil),
            self.max_unavailable.pods(replicas, u64::div_euclid),
        )
    }

    /// For a DaemonSet that should run on this many `nodes`.
    pub fn daemon_pace(self, nodes: usize) -> UpdatePace {
        let [surge, unavailable] = [self.max_surge, self.max_unavailable].map(|step| step.pods(nodes, u64::div_ceil));
        UpdatePace::new(surge, unavailable)
    }
}

impl UpdatePace {
    /// If both round to 0, the controller lets one pod go.
    fn new(surge: usize, unavailable: usize) -> Self {
        Self { surge, unavailable: if surge == 0 { unavailable.max(1) } else { unavailable } }
    }
}
