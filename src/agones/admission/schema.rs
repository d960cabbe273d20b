//! The CRDs of GameServer, GameServerSet and Fleet, as far as a verdict depends on them.

use crate::agones::priority::{ORDERS, TYPES};
use crate::agones::server::{MAX_LIST_CAPACITY, STATES};
use crate::diagnostic::Findings;
use crate::kube::{meta, quantity};
use crate::manifest::Keys::{Closed, Known, Open};
use crate::manifest::Shape::{Bool, Custom, Defaulted, Int, List, Map, Object, OneOf, Partial, Text};
use crate::manifest::{Field, Shape, optional, required};

const STRATEGIES: [&str; 2] = ["Packed", "Distributed"];
const SCHEDULING: Shape = Defaulted(&STRATEGIES);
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

const QUANTITIES: Shape = Map(&Custom(|field, findings| {
    if quantity::read(field).is_none() {
        findings.push(field.must("be a quantity, such as `500m` or `2Gi`"));
    }
}));

const CONTAINERS: Shape = List(&Partial(
    Closed,
    &[
        required("name", &Text),
        optional("image", &Text),
        optional("restartPolicy", &Text),
        optional("env", &List(&Partial(Open, &[optional("value", &Text)], "name valueFrom"))),
        optional(
            "resources",
            &Partial(Open, &[optional("requests", &QUANTITIES), optional("limits", &QUANTITIES)], "claims"),
        ),
    ],
    "command args workingDir ports envFrom resizePolicy restartPolicyRules volumeMounts volumeDevices livenessProbe \
     readinessProbe startupProbe lifecycle terminationMessagePath terminationMessagePolicy imagePullPolicy \
     securityContext stdin stdinOnce tty",
));

const POD_TEMPLATE: Shape = Object(
    Open,
    &[
        optional("metadata", &Shape::ANY_MAP),
        required(
            "spec",
            &Object(Open, &[required("containers", &CONTAINERS), optional("initContainers", &CONTAINERS)]),
        ),
    ],
);

const COUNTERS: Shape =
    Map(&Object(Known, &[optional("count", &Shape::COUNT64), optional("capacity", &Shape::COUNT64)]));
const LISTS: Shape =
    Map(&Object(Known, &[optional("capacity", &Int(0, MAX_LIST_CAPACITY)), optional("values", &Shape::TEXTS)]));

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
        optional(
            "sdkServer",
            &Partial(Open, &[optional("grpcPort", &PORT_NUMBER), optional("httpPort", &PORT_NUMBER)], "logLevel"),
        ),
        required("template", &POD_TEMPLATE),
        optional("players", &Object(Closed, &[optional("initialCapacity", &Shape::COUNT64)])),
        optional("counters", &COUNTERS),
        optional("lists", &LISTS),
    ],
    "eviction immutableReplicas",
);

const SERVER_STATUS: Shape = Partial(
    Open,
    &[
        optional("state", &Defaulted(&STATES)),
        optional("nodeName", &Text),
        optional("counters", &COUNTERS),
        optional("lists", &LISTS),
    ],
    "address addresses ports players reservedUntil eviction immutableReplicas",
);

pub const GAME_SERVER: Shape =
    Partial(Closed, &[required("spec", &SERVER_SPEC), optional("status", &SERVER_STATUS)], "apiVersion kind metadata");

const SERVER_TEMPLATE: Shape =
    Object(Open, &[optional("metadata", &meta::TEMPLATE_METADATA), required("spec", &SERVER_SPEC)]);

const PRIORITIES: Shape = List(&Object(
    Known,
    &[optional("type", &OneOf(&TYPES)), optional("key", &Text), optional("order", &OneOf(&ORDERS))],
));

const STRATEGY: Shape = Object(
    Open,
    &[
        optional("type", &Defaulted(&["RollingUpdate", "Recreate"])),
        optional(
            "rollingUpdate",
            &Object(
                Open,
                &[optional("maxSurge", &Custom(check_step)), optional("maxUnavailable", &Custom(check_step))],
            ),
        ),
    ],
);

const FLEET_SPEC: Shape = Object(
    Open,
    &[
        optional("replicas", &Shape::COUNT32),
        optional(
            "allocationOverflow",
            &Object(Known, &[optional("labels", &meta::LABELS), optional("annotations", &meta::ANNOTATIONS)]),
        ),
        optional("scheduling", &SCHEDULING),
        optional("priorities", &PRIORITIES),
        optional("strategy", &STRATEGY),
        required("template", &SERVER_TEMPLATE),
    ],
);

const SET_SPEC: Shape = Object(
    Open,
    &[
        required("replicas", &Shape::COUNT32),
        optional(
            "allocationOverflow",
            &Object(Known, &[optional("labels", &Shape::TEXT_MAP), optional("annotations", &Shape::TEXT_MAP)]),
        ),
        optional("scheduling", &OneOf(&STRATEGIES)),
        optional("priorities", &PRIORITIES),
        required("template", &SERVER_TEMPLATE),
    ],
);

pub const FLEET: Shape = Partial(Closed, &[required("spec", &FLEET_SPEC)], "apiVersion kind metadata status");
pub const GAME_SERVER_SET: Shape = Partial(Closed, &[required("spec", &SET_SPEC)], "apiVersion kind metadata status");

fn check_step(field: &Field, findings: &mut Findings) {
    let percentage = field.str().strip_suffix('%').and_then(|number| number.parse::<u8>().ok());
    if field.int().is_none_or(|count| count < 1) && !matches!(percentage, Some(1..=99)) {
        findings.push(field.must("be at least 1, or from 1% to 99%"));
    }
}
