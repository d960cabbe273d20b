//! The expectations that both the Fleets and the loads of a timeline have a part in.

use std::fmt;

use crate::agones::expect::REQUEST;
use crate::answer::{Claim, Scope, ShareBounds};
use crate::base::words;
use crate::diagnostic::Diagnostic;
use crate::limits::TIMELINE_SECONDS;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

pub const NAME: Prop = optional("name", &Shape::Text).about("Only the Fleet of this name.");

/// `each` is what it is about without a name.
pub fn whose(scope: &Scope, each: &str) -> String {
    scope.name.as_ref().map_or(format!("each {each}'s"), |name| format!("{name}'s"))
}

#[derive(Debug)]
pub struct TimelineUnserved {
    pub bounds: ShareBounds,
    pub scope: Scope,
}

impl Claim for TimelineUnserved {
    const FIELD: Prop = optional(
        "timelineUnserved",
        &Shape::Object(Keys::Closed, &[ShareBounds::AT_LEAST, ShareBounds::AT_MOST, NAME, Scope::NAMESPACE]),
    )
    .about("In each run of the timeline, the share of requests that get no server is within the bounds.");

    fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        Ok(Self { bounds: ShareBounds::read(field)?, scope: Scope::read(field, NAME) })
    }
}

impl fmt::Display for TimelineUnserved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} requests in the timeline get no server", self.bounds, whose(&self.scope, "Fleet"))
    }
}

#[derive(Debug)]
pub struct ServedAtHome {
    pub bounds: ShareBounds,
    pub scope: Scope,
}

impl Claim for ServedAtHome {
    const FIELD: Prop = optional(
        "servedAtHome",
        &Shape::Object(Keys::Closed, &[ShareBounds::AT_LEAST, ShareBounds::AT_MOST, REQUEST, Scope::NAMESPACE]),
    )
    .about("In each run of the timeline, the share of requests that their first tier serves is within the bounds.");

    fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        Ok(Self { bounds: ShareBounds::read(field)?, scope: Scope::read(field, REQUEST) })
    }
}

impl fmt::Display for ServedAtHome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} requests are served at home", self.bounds, whose(&self.scope, "load"))
    }
}

#[derive(Debug)]
pub struct ServedBy {
    pub fleets: Vec<String>,
    pub scope: Scope,
}

impl ServedBy {
    const FLEETS: Prop = required("fleets", &Shape::List(&Shape::Text)).about("Their names.");
}

impl Claim for ServedBy {
    const FIELD: Prop = optional("servedBy", &Shape::Object(Keys::Closed, &[Self::FLEETS, REQUEST, Scope::NAMESPACE]))
        .about("In the timeline, the request can get servers of these Fleets, and of no other.");

    fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        let fleets = field.get(Self::FLEETS.key).items().map(|name| name.string()).collect();
        Ok(Self { fleets, scope: Scope::read(field, REQUEST) })
    }
}

impl fmt::Display for ServedBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fleets = words::and(self.fleets.iter().map(|name| words::name(name)));
        write!(f, "{} requests get servers of {fleets} alone", whose(&self.scope, "load"))
    }
}

#[derive(Debug)]
pub struct WaitClaim {
    pub percentile: f64,
    pub at_most: u32,
    pub scope: Scope,
}

impl WaitClaim {
    const PERCENTILE: Prop =
        optional("percentile", &Shape::Number(100.0)).about("So many percent of them, such as 99. The default is all.");
    const AT_MOST: Prop = required("atMost", &Shape::Duration { least: 0, limit: TIMELINE_SECONDS })
        .about("The longest wait that passes.");
    const SHAPE: Shape = Shape::Object(Keys::Closed, &[Self::PERCENTILE, Self::AT_MOST, REQUEST, Scope::NAMESPACE]);
}

impl Claim for WaitClaim {
    const FIELD: Prop = optional("wait", &Self::SHAPE)
        .about("In each run of the timeline, the requests that are served wait at most this long.");

    fn read(field: &Field) -> Result<Self, Box<Diagnostic>> {
        let written = field.get(Self::PERCENTILE.key);
        let percentile = written.number().unwrap_or(100.0);
        // `0.99` would pass for nearly any timeline.
        if percentile <= 1.0 {
            return Err(Box::new(written.must("be above 1, as in `99` for 99%")));
        }
        let at_most = field.get(Self::AT_MOST.key).seconds().unwrap_or(0);
        Ok(Self { percentile, at_most, scope: Scope::read(field, REQUEST) })
    }
}

impl fmt::Display for WaitClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (share, most) = (words::precise_percent(self.percentile / 100.0), words::duration(self.at_most));
        write!(f, "{share} of {} served requests wait at most {most}", whose(&self.scope, "load"))
    }
}
