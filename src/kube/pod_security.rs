//! The Pod Security Standards, which a Namespace can enforce on its new pods.

use super::validation::security::CONTEXT;
use crate::base::source::Located;
use crate::manifest::Field;

/// From the one that allows the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Privileged,
    Baseline,
    Restricted,
}

impl Level {
    pub fn named(name: &str) -> Self {
        match name {
            "baseline" => Self::Baseline,
            "restricted" => Self::Restricted,
            _ => Self::Privileged,
        }
    }
}

/// Something in a pod that a level forbids, and so every stricter one.
#[derive(Clone, Debug)]
pub struct Violation {
    pub from: Level,
    /// It completes "Pod Security forbids …".
    pub what: Located<String>,
}

/// What `baseline` lets a container add.
const DEFAULT_CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP \
    SETGID SETPCAP SETUID SYS_CHROOT";

/// The one that the mildest level forbids. Host ports are not among them, since a controller may add those.
pub fn violation<'a>(spec: &Field<'a>, containers: &[Field<'a>]) -> Option<Violation> {
    let of_pod = spec.get(CONTEXT);
    let of_containers: Vec<Field> = containers.iter().map(|own| own.get(CONTEXT)).collect();
    let contexts = || of_containers.iter().chain([&of_pod]);
    let against_baseline = ["hostNetwork", "hostPID", "hostIPC"]
        .into_iter()
        .find_map(|key| named(spec, key, Field::is_true))
        .or_else(|| volume_of_type(spec, &["hostPath"]))
        .or_else(|| contexts().find_map(privilege));
    if let Some(what) = against_baseline {
        return Some(Violation { from: Level::Baseline, what });
    }
    let what = volume_of_type(spec, &["nfs", "iscsi", "fc"])
        .or_else(|| contexts().find_map(|context| named(context, "runAsUser", |user| user.int() == Some(0))))
        .or_else(|| of_containers.iter().find_map(|context| missing_restriction(context, &of_pod)))?;
    Some(Violation { from: Level::Restricted, what })
}

/// The field `key`, if it `is_forbidden`.
fn named<'a>(holder: &Field<'a>, key: &str, is_forbidden: impl Fn(&Field<'a>) -> bool) -> Option<Located<String>> {
    let field = holder.get(key);
    is_forbidden(&field).then(|| field.locate(format!("its `{key}`")))
}

fn volume_of_type(spec: &Field, types: &[&str]) -> Option<Located<String>> {
    spec.get("volumes").items().find_map(|volume| types.iter().find_map(|key| named(&volume, key, Field::is_set)))
}

fn adds_any_but(context: &Field, allowed: &str) -> Option<Located<String>> {
    let is_allowed = |name: Field| allowed.split(' ').any(|own| own == name.str());
    named(context, "capabilities", |own| !own.get("add").items().all(is_allowed))
}

/// Some `sysctls` and SELinux options are allowed, by a list that grows with each release. Any counts here.
fn privilege(context: &Field) -> Option<Located<String>> {
    let is_unconfined = |profile: &Field| profile.get("type").str() == "Unconfined";
    let has_any = |field: &Field, keys: &[&str]| keys.iter().any(|key| field.get(key).is_set());
    named(context, "privileged", Field::is_true)
        .or_else(|| adds_any_but(context, DEFAULT_CAPABILITIES))
        .or_else(|| named(context, "procMount", |mount| mount.str() == "Unmasked"))
        .or_else(|| named(context, "seccompProfile", is_unconfined))
        .or_else(|| named(context, "appArmorProfile", is_unconfined))
        .or_else(|| named(context, "sysctls", |list| list.items().next().is_some()))
        .or_else(|| named(context, "seLinuxOptions", |options| has_any(options, &["type", "user", "role"])))
        .or_else(|| named(context, "windowsOptions", |options| options.get("hostProcess").is_true()))
}

/// What `restricted` demands of each container. Two of its settings may stand on the pod instead.
fn missing_restriction(context: &Field, of_pod: &Field) -> Option<Located<String>> {
    let own_or_pods = |key| if context.get(key).is_set() { context.get(key) } else { of_pod.get(key) };
    let escalation = context.get("allowPrivilegeEscalation");
    let demands = [
        (escalation.is_set() && !escalation.is_true(), "`allowPrivilegeEscalation: false`"),
        (context.get("capabilities").get("drop").items().any(|name| name.str() == "ALL"), "`drop: [ALL]`"),
        (own_or_pods("runAsNonRoot").is_true(), "`runAsNonRoot: true`"),
        (own_or_pods("seccompProfile").is_set(), "a `seccompProfile`"),
    ];
    let missing = demands.into_iter().find(|&(is_met, _)| !is_met);
    missing
        .map(|(_, demand)| context.locate(format!("a container without {demand}")))
        .or_else(|| adds_any_but(context, "NET_BIND_SERVICE"))
}
