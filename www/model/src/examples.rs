//! The menu of examples. The first one opens the page.

use crate::view::View;

pub struct Example {
    pub group: &'static str,
    /// Its file in `www/examples`.
    pub id: &'static str,
    pub title: &'static str,
    pub text: &'static str,
    pub view: Option<View>,
}

macro_rules! example {
    ($group:literal, $id:literal, $title:literal, $view:expr) => {
        Example {
            group: $group,
            id: $id,
            title: $title,
            text: include_str!(concat!("../../examples/", $id, ".yaml")),
            view: $view,
        }
    };
}

pub static EXAMPLES: &[Example] = &[
    example!("Routing", "weighted-split", "A weighted split", None),
    example!("Routing", "on-premises-first", "On-premises first, then cloud", None),
    example!("Routing", "zero-weight", "The weight-0 trap", None),
    example!("Routing", "outage", "An unreachable region", None),
    example!("Routing", "surge", "A launch-day surge", Some(View::Rehearse)),
    example!("Routing", "guard", "Expectations for CI", None),
    example!("Game servers", "overflow", "Scale-down with overflow", None),
    example!("Game servers", "packed-distributed", "Packed against Distributed", None),
    example!("Game servers", "burst", "High-density rooms in a burst", None),
    example!("Fleets over time", "ramp", "A ramp outruns the buffer", None),
    example!("Fleets over time", "rollout", "A rollout with matches running", None),
    example!("Fleets over time", "broken-image", "A broken image", None),
    example!("Fleets over time", "scheduled-event", "A scheduled event", None),
    example!("Fleets over time", "launch-day", "Launch day over three regions", None),
    example!("Fit and survive", "cpu-runs-out", "CPU runs out", Some(View::Placement)),
    example!("Fit and survive", "update-hangs", "An update that hangs", None),
    example!("Fit and survive", "redis-loses-a-zone", "A sharded Redis loses a zone", Some(View::Placement)),
    example!("Fit and survive", "two-fleets", "Packed beside Distributed", Some(View::Placement)),
    example!("Databases and pods", "one-per-zone", "One replica per zone", None),
    example!("Databases and pods", "widening-merge", "The widening merge", None),
    example!("Databases and pods", "pending-replica", "A Pending replica", Some(View::Placement)),
    example!("Databases and pods", "upgrade", "KubeBlocks 0.9 to 1.0: a lost toleration", None),
    example!("Databases and pods", "hpa-targets", "Federated HPA targets", None),
];
