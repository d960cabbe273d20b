//! The FleetAutoscaler's CRD. It holds for every block, used or not.

use crate::agones::priority::KEY;
use crate::kube::{meta, names};
use crate::limits;
use crate::manifest::Keys::Closed;
use crate::manifest::Shape::{Custom, Int, Limited, List, Object, OneOf, Partial, Text, Time};
use crate::manifest::{Prop, Shape, optional, required};

const TYPES: [&str; 7] = ["Buffer", "Counter", "List", "Webhook", "Wasm", "Schedule", "Chain"];

const BUFFER_SIZE: Prop = optional(
    "bufferSize",
    &Custom(|field, findings| {
        if field.text().is_none() {
            Shape::INT32.check(field, findings);
        }
    }),
);

const BUFFER: Prop = optional(
    "buffer",
    &Object(
        Closed,
        &[
            BUFFER_SIZE.about("How many spare servers to keep, or their share of all, such as `20%`."),
            optional("minReplicas", &Shape::COUNT32).about("The fewest servers that it asks for."),
            required("maxReplicas", &Int(1, i32::MAX as i64)).about("The most servers that it asks for."),
        ],
    ),
)
.about("Keeps spare servers beyond the Allocated ones.");

const CAPACITY: Shape = Object(
    Closed,
    &[
        KEY,
        BUFFER_SIZE.about("How much room to keep free, or its share of all, such as `20%`."),
        optional("minCapacity", &Shape::COUNT64).about("The least capacity that it keeps over all servers."),
        required("maxCapacity", &Int(1, i64::MAX)).about("The most capacity that it allows over all servers."),
    ],
);
const COUNTER: Prop = optional("counter", &CAPACITY).about("Keeps room free in a counter, over all servers.");
const LIST: Prop = optional("list", &CAPACITY).about("Keeps room free in a list, over all servers.");

const SERVICE: Shape = Object(
    Closed,
    &[
        optional("name", &Text).only_checked(),
        optional("namespace", &Text).only_checked(),
        optional("path", &Text).only_checked(),
        optional("port", &Shape::INT32).only_checked(),
    ],
);
const ADDRESS: Shape = Object(
    Closed,
    &[
        optional("url", &Text).only_checked().opaque(),
        optional("service", &SERVICE).only_checked().opaque(),
        optional("caBundle", &Text).only_checked().opaque(),
    ],
);
const WEBHOOK: Prop =
    optional("webhook", &ADDRESS).about("Asks a service of yours, whose answer allocsim cannot know.");

const WASM: Prop = optional(
    "wasm",
    &Object(
        Closed,
        &[
            optional("from", &Object(Closed, &[optional("url", &ADDRESS).only_checked()])).only_checked(),
            optional("function", &Text).only_checked(),
            optional("config", &Shape::TEXT_MAP).only_checked(),
            optional("hash", &Text).only_checked(),
        ],
    ),
)
.about("Asks a module of yours, whose answer allocsim cannot know.");

/// Go programs write an unset time as `""`.
const TIME: Shape = Custom(|field, findings| {
    let text = field.str();
    if field.time().is_some() && !matches!((text.get(10..11), text.get(16..17)), (Some("T" | "t"), Some(":"))) {
        findings.push(field.must("have the `T` and the seconds, as in `2026-03-06T17:00:00Z`"));
    } else if field.text() != Some("") {
        Time.check(field, findings);
    }
});

const BETWEEN: Shape = Object(
    Closed,
    &[
        optional("start", &TIME).about("When it begins, such as `2026-03-06T17:00:00Z`."),
        optional("end", &TIME).about("When it ends for good."),
    ],
);

const PERIOD: Shape = Object(
    Closed,
    &[
        optional("timezone", &Text).about("The cron's time zone, such as `Europe/Berlin`, or UTC by default."),
        optional("startCron", &Text).about("When each period starts, such as `0 18 * * 5`."),
        optional("duration", &Text).about("How long each period lasts, such as `4h`, or without end by default."),
    ],
);

const ABOUT_TYPE: &str = "Which of the blocks beside it decides the Fleet's size.";
const INNER_TYPE: Prop = required("type", &OneOf(TYPES.split_at(5).0)).about(ABOUT_TYPE);
const SCHEDULE: Prop = optional(
    "schedule",
    &Object(
        Closed,
        &[
            optional("between", &BETWEEN).about("The dates outside which it is never active."),
            optional("activePeriod", &PERIOD).about("The recurring times at which it is active."),
            required("policy", &Object(Closed, &[INNER_TYPE, BUFFER, COUNTER, LIST, WEBHOOK, WASM]))
                .about("The policy while it is active."),
        ],
    ),
)
.about("Applies a policy only at certain times.");

const ENTRY_TYPE: Prop = required("type", &OneOf(TYPES.split_at(6).0)).about(ABOUT_TYPE);
const ENTRY: Shape = Object(
    Closed,
    &[
        optional("id", &Text).about("A name for this entry."),
        ENTRY_TYPE,
        BUFFER,
        COUNTER,
        LIST,
        WEBHOOK,
        WASM,
        SCHEDULE,
    ],
);
const CHAIN: Prop = optional("chain", &Limited(&List(&ENTRY), limits::CHAIN_ENTRIES))
    .about("Policies in order, of which the first that answers decides.");

const POLICY: Shape = Object(
    Closed,
    &[required("type", &OneOf(&TYPES)).about(ABOUT_TYPE), BUFFER, COUNTER, LIST, WEBHOOK, WASM, SCHEDULE, CHAIN],
);

const FLEET_NAME: Shape = Custom(|field, findings| {
    Text.check(field, findings);
    let is_name = |name: &str| {
        !name.is_empty() && names::is_label_value(name) && !name.contains(|c: char| c == '_' || c.is_uppercase())
    };
    if field.text().is_some_and(|name| !is_name(name)) {
        findings.push(field.must("be 1 to 63 of `a-z`, `0-9`, `-` and `.`, with a letter or digit at each end"));
    }
});

const SYNC: Shape = Object(
    Closed,
    &[
        optional("type", &Shape::Defaulted(&["FixedInterval"]))
            .about("The way to sync, which can only be `FixedInterval`."),
        optional(
            "fixedInterval",
            &Object(Closed, &[optional("seconds", &Shape::COUNT32).about("The time between syncs, 30 by default.")]),
        )
        .about("A sync at even intervals."),
    ],
);

const SPEC: Shape = Object(
    Closed,
    &[
        required("fleetName", &FLEET_NAME).about("The Fleet that it scales, in the same namespace."),
        required("policy", &POLICY).about("How the Fleet's size is worked out."),
        optional("sync", &SYNC).about("How often the Fleet's size is worked out."),
    ],
);

pub const AUTOSCALER: Shape =
    Partial(Closed, &[required("spec", &SPEC).about(meta::ABOUT_SPEC)], "apiVersion kind metadata status");
