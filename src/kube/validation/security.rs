//! The `securityContext` of a pod, and that of a container.

use super::{check_word, checked, demand, distinct};
use crate::diagnostic::Findings;
use crate::manifest::Keys::Known;
use crate::manifest::Shape::{Bool, List, Object, OneOf, Partial, Ruled, Text};
use crate::manifest::{Field, Prop, Shape, optional, required};

pub const ABOUT: &str = "It counts for the Pod Security of the pod's Namespace.";

pub const fn flag(key: &'static str) -> Prop {
    counted(key, &Bool)
}

/// A field of which only the presence is looked at.
pub const fn present(key: &'static str, shape: &'static Shape) -> Prop {
    optional(key, shape).opaque().about(ABOUT)
}

pub const fn counted(key: &'static str, shape: &'static Shape) -> Prop {
    optional(key, shape).about(ABOUT)
}

pub const CONTEXT: &str = "securityContext";
const USER_OR_GROUP: Shape = Shape::COUNT32;
const PROFILE: Shape = Ruled(
    &Object(
        Known,
        &[
            required("type", &OneOf(&["RuntimeDefault", "Localhost", "Unconfined"])).about(ABOUT),
            present("localhostProfile", &Text),
        ],
    ),
    |profile, findings| {
        let file = profile.get("localhostProfile");
        let is_local = profile.get("type").str() == "Localhost";
        demand(&file, file.is_set() == is_local, "be set with `type: Localhost`, and only then", findings);
    },
);
const SYSCTL: Shape =
    Ruled(&Object(Known, &[required("name", &Text).about(ABOUT), checked("value", &Text)]), |sysctl, findings| {
        check_word(&sysctl.get("name"), "-_./", findings);
    });
const SE_LINUX: Shape =
    Object(Known, &[present("user", &Text), present("role", &Text), counted("type", &Text), checked("level", &Text)]);

const NON_ROOT: Prop = flag("runAsNonRoot");
const USER: Prop = counted("runAsUser", &USER_OR_GROUP);
const GROUP: Prop = checked("runAsGroup", &USER_OR_GROUP);
const SECCOMP: Prop = counted("seccompProfile", &PROFILE);
const APP_ARMOR: Prop = counted("appArmorProfile", &PROFILE);
const SE_LINUX_OPTIONS: Prop = counted("seLinuxOptions", &SE_LINUX);
const WINDOWS: Prop = counted(
    "windowsOptions",
    &Partial(Known, &[flag("hostProcess")], "gmsaCredentialSpec gmsaCredentialSpecName runAsUserName"),
);

pub const OF_POD: Prop = counted(
    CONTEXT,
    &Object(
        Known,
        &[
            NON_ROOT,
            USER,
            GROUP,
            SECCOMP,
            APP_ARMOR,
            SE_LINUX_OPTIONS,
            WINDOWS,
            counted(
                "sysctls",
                &Ruled(&List(&SYSCTL), |all, findings| distinct(all.items(), "name", "sysctl", findings)),
            ),
            checked("fsGroup", &USER_OR_GROUP),
            checked("fsGroupChangePolicy", &OneOf(&["Always", "OnRootMismatch"])),
            checked("supplementalGroups", &List(&USER_OR_GROUP)),
            checked("supplementalGroupsPolicy", &OneOf(&["Merge", "Strict"])),
            checked("seLinuxChangePolicy", &Text),
        ],
    ),
);

pub const OF_CONTAINER: Prop = counted(
    CONTEXT,
    &Ruled(
        &Object(
            Known,
            &[
                NON_ROOT,
                USER,
                GROUP,
                SECCOMP,
                APP_ARMOR,
                SE_LINUX_OPTIONS,
                WINDOWS,
                flag("privileged"),
                flag("allowPrivilegeEscalation"),
                counted("procMount", &OneOf(&["Default", "Unmasked"])),
                counted(
                    "capabilities",
                    &Object(Known, &[counted("add", &Shape::TEXTS), counted("drop", &Shape::TEXTS)]),
                ),
                checked("readOnlyRootFilesystem", &Bool),
            ],
        ),
        check_escalation,
    ),
);

fn check_escalation(context: &Field, findings: &mut Findings) {
    let escalation = context.get("allowPrivilegeEscalation");
    let is_contradicted = escalation.is_set() && !escalation.is_true() && context.get("privileged").is_true();
    demand(&escalation, !is_contradicted, "not be `false` in a `privileged` container", findings);
}
