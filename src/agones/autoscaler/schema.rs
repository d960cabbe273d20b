//! The FleetAutoscaler's CRD. It holds for every block, used or not.

use crate::kube::names;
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
        &[BUFFER_SIZE, optional("minReplicas", &Shape::COUNT32), required("maxReplicas", &Int(1, i32::MAX as i64))],
    ),
);

const CAPACITY: Shape = Object(
    Closed,
    &[
        optional("key", &Text),
        BUFFER_SIZE,
        optional("minCapacity", &Shape::COUNT64),
        required("maxCapacity", &Int(1, i64::MAX)),
    ],
);
const COUNTER: Prop = optional("counter", &CAPACITY);
const LIST: Prop = optional("list", &CAPACITY);

const SERVICE: Shape = Object(
    Closed,
    &[optional("name", &Text), optional("namespace", &Text), optional("path", &Text), optional("port", &Shape::INT32)],
);
const ADDRESS: Shape =
    Object(Closed, &[optional("url", &Text), optional("service", &SERVICE), optional("caBundle", &Text)]);
const WEBHOOK: Prop = optional("webhook", &ADDRESS);

const WASM: Prop = optional(
    "wasm",
    &Object(
        Closed,
        &[
            optional("from", &Object(Closed, &[optional("url", &ADDRESS)])),
            optional("function", &Text),
            optional("config", &Shape::TEXT_MAP),
            optional("hash", &Text),
        ],
    ),
);

/// Go programs write an unset time as `""`.
const TIME: Shape = Custom(|field, findings| {
    let text = field.str();
    if field.time().is_some() && !matches!((text.get(10..11), text.get(16..17)), (Some("T" | "t"), Some(":"))) {
        findings.push(field.must("have the `T` and the seconds, as in `2026-03-06T17:00:00Z`"));
    } else if field.text() != Some("") {
        Time.check(field, findings);
    }
});

const INNER_TYPE: Prop = required("type", &OneOf(TYPES.split_at(5).0));
const SCHEDULE: Prop = optional(
    "schedule",
    &Object(
        Closed,
        &[
            optional("between", &Object(Closed, &[optional("start", &TIME), optional("end", &TIME)])),
            optional(
                "activePeriod",
                &Object(
                    Closed,
                    &[optional("timezone", &Text), optional("startCron", &Text), optional("duration", &Text)],
                ),
            ),
            required("policy", &Object(Closed, &[INNER_TYPE, BUFFER, COUNTER, LIST, WEBHOOK, WASM])),
        ],
    ),
);

const ENTRY_TYPE: Prop = required("type", &OneOf(TYPES.split_at(6).0));
const ENTRY: Shape =
    Object(Closed, &[optional("id", &Text), ENTRY_TYPE, BUFFER, COUNTER, LIST, WEBHOOK, WASM, SCHEDULE]);
const CHAIN: Prop = optional("chain", &Limited(&List(&ENTRY), limits::CHAIN_ENTRIES));

const POLICY: Shape =
    Object(Closed, &[required("type", &OneOf(&TYPES)), BUFFER, COUNTER, LIST, WEBHOOK, WASM, SCHEDULE, CHAIN]);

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
        optional("type", &Shape::Defaulted(&["FixedInterval"])),
        optional("fixedInterval", &Object(Closed, &[optional("seconds", &Shape::COUNT32)])),
    ],
);

const SPEC: Shape =
    Object(Closed, &[required("fleetName", &FLEET_NAME), required("policy", &POLICY), optional("sync", &SYNC)]);

pub const AUTOSCALER: Shape = Partial(Closed, &[required("spec", &SPEC)], "apiVersion kind metadata status");
