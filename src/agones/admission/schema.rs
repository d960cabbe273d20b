//! The CRDs of GameServer, GameServerSet and Fleet, as far as a verdict depends on them.

use crate::agones::priority::{ORDERS, Strategy, TYPES};
use crate::agones::server::{MAX_LIST_CAPACITY, STATES};
use crate::kube::{container, meta, pod_spec};
use crate::manifest::Keys::{Closed, Known, Open};
use crate::manifest::Shape::{Bool, Decoded, Defaulted, Int, List, Map, Object, OneOf, Partial, Text};
use crate::manifest::{Prop, Shape, optional, required};

const SCHEDULING: Shape = Defaulted(&Strategy::NAMES);
/// 0 passes where Agones' defaulting drops it.
const PORT_NUMBER: Shape = Int(0, 65_535);

const PORT: Shape = Partial(
    Open,
    &[
        optional("name", &Text),
        optional("portPolicy", &Defaulted(&["Dynamic", "Static", "Passthrough", "None"])),
        optional("protocol", &Defaulted(&["UDP", "TCP", "TCPUDP"])),
        optional("container", &Text),
        optional("containerPort", &PORT_NUMBER),
        optional("hostPort", &PORT_NUMBER),
    ],
    "range",
);

const POD_TEMPLATE: Shape = Object(Known, &[optional("metadata", &Shape::ANY_MAP), required("spec", &Decoded(&POD))]);

const POD: Shape = pod_spec::shape(&pod_spec::props(required("containers", &container::LIST)));

const COUNTERS: Shape =
    Map(&Object(Known, &[optional("count", &Shape::COUNT64), optional("capacity", &Shape::COUNT64)]));
const LIST_CAPACITY: Prop = optional("capacity", &Int(0, MAX_LIST_CAPACITY));

const SDK_SERVER: Shape = Object(
    Open,
    &[
        optional("logLevel", &Defaulted(&["Error", "Info", "Debug", "Trace"])),
        optional("grpcPort", &PORT_NUMBER),
        optional("httpPort", &PORT_NUMBER),
    ],
);

const HEALTH: Shape = Object(
    Open,
    &[
        optional("disabled", &Bool),
        optional("initialDelaySeconds", &Shape::COUNT32),
        optional("periodSeconds", &Shape::COUNT32),
        optional("failureThreshold", &Shape::COUNT32),
    ],
);

const SERVER_SPEC: Shape = Partial(
    Closed,
    &[
        optional("container", &Text),
        optional("ports", &List(&PORT)),
        optional("health", &HEALTH),
        optional("scheduling", &SCHEDULING),
        optional("sdkServer", &SDK_SERVER),
        optional("eviction", &Object(Open, &[optional("safe", &Defaulted(&["Always", "OnUpgrade", "Never"]))])),
        required("template", &POD_TEMPLATE),
        optional("players", &Object(Closed, &[optional("initialCapacity", &Shape::COUNT64)])),
        optional("counters", &COUNTERS),
        optional("lists", &Map(&Object(Known, &[LIST_CAPACITY, optional("values", &Shape::Set)]))),
    ],
    "immutableReplicas",
);

const SERVER_STATUS: Shape = Partial(
    Open,
    &[
        optional("state", &Defaulted(&STATES)),
        optional("nodeName", &Text),
        optional("counters", &COUNTERS),
        optional("lists", &Map(&Object(Known, &[LIST_CAPACITY, optional("values", &Shape::TEXTS)]))),
    ],
    "address addresses ports players reservedUntil eviction immutableReplicas",
);

pub const GAME_SERVER: Shape =
    Partial(Closed, &[required("spec", &SERVER_SPEC), optional("status", &SERVER_STATUS)], "apiVersion kind metadata");

const SERVER_TEMPLATE: Shape =
    Object(Known, &[optional("metadata", &meta::TEMPLATE_METADATA), required("spec", &SERVER_SPEC)]);

const KEY: Prop = optional("key", &Text);
const ORDER: Prop = optional("order", &OneOf(&ORDERS));

const STRATEGY: Shape = Object(
    Open,
    &[
        optional("type", &Defaulted(&["RollingUpdate", "Recreate"])),
        optional("rollingUpdate", &Partial(Open, &[], "maxSurge maxUnavailable")),
    ],
);

const FLEET_SPEC: Shape = Object(
    Known,
    &[
        optional("replicas", &Shape::COUNT32),
        optional(
            "allocationOverflow",
            &Object(Known, &[optional("labels", &meta::LABELS), optional("annotations", &meta::ANNOTATIONS)]),
        ),
        optional("scheduling", &SCHEDULING),
        optional("priorities", &List(&Object(Known, &[required("type", &OneOf(&TYPES)), KEY, ORDER]))),
        optional("strategy", &STRATEGY),
        required("template", &SERVER_TEMPLATE),
    ],
);

const SET_SPEC: Shape = Object(
    Known,
    &[
        required("replicas", &Shape::COUNT32),
        optional(
            "allocationOverflow",
            &Object(Known, &[optional("labels", &Shape::TEXT_MAP), optional("annotations", &Shape::TEXT_MAP)]),
        ),
        optional("scheduling", &OneOf(&Strategy::NAMES)),
        optional("priorities", &List(&Object(Known, &[optional("type", &OneOf(&TYPES)), KEY, ORDER]))),
        required("template", &SERVER_TEMPLATE),
    ],
);

pub const FLEET: Shape = Partial(Closed, &[required("spec", &FLEET_SPEC)], "apiVersion kind metadata status");
pub const GAME_SERVER_SET: Shape = Partial(Closed, &[required("spec", &SET_SPEC)], "apiVersion kind metadata status");
