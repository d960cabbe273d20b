//! The CRDs of GameServer, GameServerSet and Fleet, as far as a verdict depends on them.

use super::defaults::has_meaning;
use crate::agones::priority::{KEY, ORDER, SchedulingStrategy, TYPE};
use crate::agones::server::STATES;
use crate::kube::{container, meta, pod_spec};
use crate::manifest::Keys::{Closed, Known, Open};
use crate::manifest::Shape::{Bool, Decoded, Defaulted, Int, List, Map, Object, OneOf, Partial, Text};
use crate::manifest::{FieldRole, Prop, Shape, optional, required, unchecked};

const ABOUT_SCHEDULING: &str = "`Packed` fills few nodes and frees the emptiest first; `Distributed` spreads servers.";
const SCHEDULING: Shape = Defaulted(&SchedulingStrategy::NAMES);
/// 0 passes where Agones' defaulting drops it.
const PORT_NUMBER: Shape = Int(0, 65_535);

const PORT: Shape = Object(
    Open,
    &[
        optional("name", &Text).about("The port's name."),
        optional("portPolicy", &Defaulted(&["Dynamic", "Static", "Passthrough", "None"]))
            .about("How the node's port is chosen; `Dynamic`, the default, draws a free one."),
        optional("protocol", &Defaulted(&["UDP", "TCP", "TCPUDP"])).about("The port's protocol, `UDP` by default."),
        optional("container", &Text).about("The container that listens on this port."),
        optional("containerPort", &PORT_NUMBER).about("The port that the container listens on."),
        optional("hostPort", &PORT_NUMBER)
            .about("The node's port with `Static`, which only one server there can hold."),
        unchecked("range", &Text).about("The range to draw from, of which only `default` is simulated."),
    ],
);

const POD_TEMPLATE: Shape = Object(
    Known,
    &[Prop { shape: &Shape::ANY_MAP, ..meta::OF_TEMPLATE }, required("spec", &Decoded(&POD)).about(pod_spec::ABOUT)],
);

const POD: Shape = pod_spec::shape(&pod_spec::props(required("containers", &container::LIST)));

const COUNT: Prop = optional("count", &Shape::COUNT64).about("How much is in use.");
const CAPACITY: Prop = optional("capacity", &Shape::COUNT64).about("The most that can be in use.");
const COUNTERS: Prop = optional("counters", &Map(&Object(Known, &[COUNT, CAPACITY])))
    .about("Numbers with a capacity, by name, such as rooms in use.");

const LIST_CAPACITY: Prop = optional("capacity", &Shape::COUNT32)
    .about("The most values that the list holds, up to 1000 unless Agones' Helm values allow more.");

const ABOUT_VALUES: &str = "What the list holds.";
const ABOUT_LISTS: &str = "Lists with a capacity, by name, such as the players present.";

const SDK_SERVER: Shape = Object(
    Open,
    &[
        optional("logLevel", &Defaulted(&["Error", "Info", "Debug", "Trace"])).only_checked(),
        optional("grpcPort", &PORT_NUMBER).only_checked(),
        optional("httpPort", &PORT_NUMBER).only_checked(),
    ],
);

const HEALTH: Shape = Object(
    Open,
    &[
        optional("disabled", &Bool).only_checked(),
        optional("initialDelaySeconds", &Shape::COUNT32).only_checked(),
        optional("periodSeconds", &Shape::COUNT32).only_checked(),
        optional("failureThreshold", &Shape::COUNT32).only_checked(),
    ],
);

const EVICTION: Shape = Object(
    Open,
    &[optional("safe", &Defaulted(&["Always", "OnUpgrade", "Never"]))
        .about("When eviction is allowed, which sets the pod's `agones.dev/safe-to-evict` label.")],
);

const SERVER_SPEC: Shape = Partial(
    Closed,
    &[
        optional("container", &Text).about("The game's container, if the pod has several."),
        optional("ports", &List(&PORT)).about("The ports that players connect to."),
        optional("health", &HEALTH).only_checked(),
        optional("scheduling", &SCHEDULING).only_checked(),
        optional("sdkServer", &SDK_SERVER).only_checked(),
        optional("eviction", &EVICTION).about("Whether a running server may be evicted."),
        required("template", &POD_TEMPLATE).about("What each pod is made from."),
        optional("players", &Object(Closed, &[optional("initialCapacity", &Shape::COUNT64).only_checked()]))
            .about("Player tracking, which Agones refuses unless its feature gate is on."),
        COUNTERS,
        optional("lists", &Map(&Object(Known, &[LIST_CAPACITY, optional("values", &Shape::Set).about(ABOUT_VALUES)])))
            .about(ABOUT_LISTS),
    ],
    "immutableReplicas",
);

const SERVER_STATUS: Shape = Partial(
    Open,
    &[
        optional("state", &Defaulted(&STATES))
            .about("Where the server is in its life; requests get only `Ready` or `Allocated` ones."),
        optional("nodeName", &Text).about("The node that it runs on."),
        COUNTERS,
        optional(
            "lists",
            &Map(&Object(Known, &[LIST_CAPACITY, optional("values", &Shape::TEXTS).about(ABOUT_VALUES)])),
        )
        .about(ABOUT_LISTS),
        unchecked("players", &Object(Open, &[COUNT, CAPACITY])).about("Its tracked players, which add to the totals."),
    ],
    "address addresses ports reservedUntil eviction immutableReplicas",
);

const ABOUT_SERVER: &str = "The server's ports, counters, lists and pod.";

pub const GAME_SERVER: Shape = Partial(
    Closed,
    &[required("spec", &SERVER_SPEC).about(ABOUT_SERVER), optional("status", &SERVER_STATUS).about(meta::ABOUT_STATUS)],
    "apiVersion kind metadata",
);

pub const SERVER_TEMPLATE: Shape =
    Object(Known, &[meta::OF_TEMPLATE, required("spec", &SERVER_SPEC).about(ABOUT_SERVER)]);
const TEMPLATE: Prop = required("template", &SERVER_TEMPLATE).with_role(FieldRole::Compared(has_meaning));

const STEPS: Shape = Object(
    Open,
    &[
        optional("maxSurge", &Shape::Any).about("How many new servers one step adds, `25%` by default."),
        optional("maxUnavailable", &Shape::Any).about("How many old servers one step removes, `25%` by default."),
    ],
);

const STRATEGY: Shape = Object(
    Open,
    &[
        optional("type", &Defaulted(&["RollingUpdate", "Recreate"]))
            .about("Whether idle servers are replaced step by step, or all at once."),
        optional("rollingUpdate", &STEPS).about("The size of each step of an update."),
    ],
);

const MARKS: Shape = Object(
    Known,
    &[
        optional("labels", &meta::LABELS).about("Labels that those servers get."),
        optional("annotations", &meta::ANNOTATIONS).about("Annotations that those servers get."),
    ],
);
const SET_MARKS: Shape =
    Object(Known, &[optional("labels", &Shape::TEXT_MAP), optional("annotations", &Shape::TEXT_MAP)]);
const OVERFLOW: Prop = optional("allocationOverflow", &MARKS)
    .about("Marks for the Allocated servers that a scale-down or a rollout leaves over.");

const ABOUT_PRIORITIES: &str = "Counters and lists that decide which servers a scale-down deletes first.";

const FLEET_SPEC: Shape = Object(
    Known,
    &[
        optional("replicas", &Shape::COUNT32).about("How many servers to keep, Allocated ones included."),
        OVERFLOW,
        optional("scheduling", &SCHEDULING).about(ABOUT_SCHEDULING),
        optional("priorities", &List(&Object(Known, &[Prop { is_required: true, ..TYPE }, KEY, ORDER])))
            .about(ABOUT_PRIORITIES),
        optional("strategy", &STRATEGY).about("How servers are replaced when the template changes."),
        TEMPLATE.about("What each server is made from; any change starts a rollout."),
    ],
);

const SET_SPEC: Shape = Object(
    Known,
    &[
        required("replicas", &Shape::COUNT32).about("How many servers to keep, Allocated ones included."),
        Prop { shape: &SET_MARKS, ..OVERFLOW },
        optional("scheduling", &OneOf(&SchedulingStrategy::NAMES)).about(ABOUT_SCHEDULING),
        optional("priorities", &List(&Object(Known, &[TYPE, KEY, ORDER]))).about(ABOUT_PRIORITIES),
        TEMPLATE.about("What each server is made from."),
    ],
);

const TOTALS: Shape = Map(&Object(
    Open,
    &[COUNT, CAPACITY, optional("allocatedCount", &Shape::COUNT64).about("How much is in use on Allocated servers.")],
));

const STATUS: Prop = meta::unchecked_status(&Object(
    Open,
    &[
        optional("replicas", &Shape::COUNT32).about("How many servers it has, which counts if none are pasted."),
        optional("readyReplicas", &Shape::COUNT32).about("How many are Ready."),
        optional("allocatedReplicas", &Shape::COUNT32).about("How many are Allocated."),
        optional("reservedReplicas", &Shape::COUNT32).about("How many are Reserved."),
        optional("shutdownReplicas", &Shape::COUNT32).about("How many are shutting down."),
        optional("counters", &TOTALS).about("Each counter, added up over its servers."),
        optional("lists", &TOTALS).about("Each list, added up over its servers."),
    ],
));

pub const FLEET: Shape =
    Partial(Closed, &[required("spec", &FLEET_SPEC).about(meta::ABOUT_SPEC), STATUS], "apiVersion kind metadata");
pub const GAME_SERVER_SET: Shape =
    Partial(Closed, &[required("spec", &SET_SPEC).about(meta::ABOUT_SPEC), STATUS], "apiVersion kind metadata");
