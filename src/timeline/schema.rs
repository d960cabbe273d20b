//! The fields of a Scenario's `timeline`.

use super::match_length::MATCH;
use crate::limits::{TIMELINE_LOADS, TIMELINE_POINTS, TIMELINE_REQUESTS, TIMELINE_SECONDS};
use crate::manifest::Keys::Closed;
use crate::manifest::Shape::{Amount, Bool, Duration, Limited, List, Number, Object, OneOf, Ruled, Share, Text, Time};
use crate::manifest::{Prop, Shape, optional, required};

const LENGTH: Shape = Duration { least: 1, limit: TIMELINE_SECONDS };
const SECONDS: Shape = Duration { least: 0, limit: TIMELINE_SECONDS };
pub const AT: Prop = optional("at", &SECONDS).about("When, from the start.");

const POINT: Shape = Object(
    Closed,
    &[AT, required("perMinute", &Number(TIMELINE_REQUESTS as f64)).about("Requests, until the next point.")],
);
pub const ARRIVALS: Prop = optional("arrivals", &Limited(&List(&POINT), TIMELINE_POINTS));
pub const RETRY: Prop =
    optional("retry", &SECONDS).about("How long a request that finds no server tries again, each second.");

pub const UNITS: [&str; 4] = ["players", "perSecond", "perMinute", "perHour"];
const CSV: Shape = Ruled(
    &Object(
        Closed,
        &[
            required("file", &Text).about("The name of a CSV file of the input, or of a Forecast."),
            required("column", &Text).about("The header of the column with the numbers."),
            required("unit", &OneOf(&UNITS)).about("Players at one time, or requests in that length of time."),
            optional("playersPerRequest", &Number(1e6)).about("How many players one match holds. The default is 1."),
        ],
    ),
    |csv, findings| {
        let players = csv.get("playersPerRequest");
        if players.number() == Some(0.0) {
            findings.push(players.must("be above 0"));
        } else if players.is_set() && csv.get("unit").str() != UNITS[0] {
            findings.push(players.must("go with `unit: players`, since the other units count requests"));
        }
    },
);
const LOAD: Shape = Ruled(
    &Object(
        Closed,
        &[
            required("request", &Text).about("The name of a pasted GameServerAllocation, or `namespace/name`."),
            ARRIVALS.about("Its requests over time."),
            optional("csv", &CSV).about("In place of `arrivals`, a column of a forecast."),
            MATCH,
            RETRY,
        ],
    ),
    |load, findings| {
        if load.get("csv").is_set() == load.get(ARRIVALS.key).is_set() {
            findings.push(load.must("have either `arrivals` or `csv`"));
        }
    },
);
pub const LOADS: Prop = optional("loads", &Limited(&List(&LOAD), TIMELINE_LOADS))
    .about("A load for each request. It goes where that request's selectors and policies send it.");

const ROLLOUT: Shape = Object(Closed, &[AT, optional("broken", &Bool).about("Whether new servers never get Ready.")]);
const OUTAGE: Shape = Object(
    Closed,
    &[
        required("cluster", &Text).about("A policy's `clusterName`."),
        AT,
        optional("for", &LENGTH).about("How long. Without it, to the end."),
        optional("returning", &Share).about("The share of its ended matches that ask again. The default is 100%."),
        optional("returnWithin", &SECONDS).about("The time over which they do. The default is `2m`."),
    ],
);

pub const TIMELINE: Prop = optional(
    "timeline",
    &Object(
        Closed,
        &[
            optional("start", &Time).about(
                "Its first second, which is also the time at which Schedules are read. The default is a forecast's first, or now.",
            ),
            optional("duration", &LENGTH).about("How long it runs."),
            optional("startup", &LENGTH).about("How long a new server takes to get Ready."),
            MATCH,
            RETRY,
            LOADS,
            ARRIVALS.about("In place of `loads`, one load that each Fleet gets."),
            optional("random", &Bool)
                .about("Requests arrive at random, unless this is `false`: then they are evenly spaced."),
            optional("rollout", &ROLLOUT).about("A change of each Fleet's template."),
            optional("outages", &Limited(&List(&OUTAGE), TIMELINE_POINTS)).about("Clusters that are lost."),
            optional("samples", &Limited(&List(&Amount { least: 0, limit: TIMELINE_SECONDS as i64 }), TIMELINE_POINTS))
                .about("The seconds that the Report lists."),
            optional("target", &Share).about("Asks for a plan with which at most this share is unserved or leaves home."),
        ],
    ),
)
.about("Plays all Fleets, clusters and requests over time.");
