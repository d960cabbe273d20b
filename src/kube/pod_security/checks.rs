//! What each level of Pod Security forbids, in each version of the standards.
//!
//! Every Pod of an export is checked, so the checks look at the bare tree.

use super::SecurityLevel::{self, Baseline, Restricted};
use super::SecurityPolicy;
use crate::kube::container;
use crate::kube::validation::probe;
use crate::kube::validation::security::CONTEXT;
use crate::kube::validation::volume::is_restricted_source;
use crate::manifest::{YamlNode, YamlValue};

const DEFAULT_CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP \
    SETGID SETPCAP SETUID SYS_CHROOT";

/// Both in the order in which versions have added them.
const SE_LINUX_TYPES: [&str; 4] = ["container_t", "container_init_t", "container_kvm_t", "container_engine_t"];
const SAFE_SYSCTLS: [&str; 4] = [
    "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_unprivileged_port_start \
        net.ipv4.ping_group_range net.ipv4.tcp_syncookies",
    "net.ipv4.ip_local_reserved_ports",
    "net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes net.ipv4.tcp_keepalive_time",
    "net.ipv4.tcp_rmem net.ipv4.tcp_wmem",
];

/// The minor version from which a pod for Windows is spared the checks of Linux's settings.
const KNOWS_WINDOWS: u32 = 25;

/// It gives the value at fault, or the container that lacks one.
type FindViolation = for<'n> fn(&PodSpec<'n>) -> Option<&'n YamlNode<'n>>;

pub struct SecurityCheck {
    /// The API server's words for a pod that fails it.
    pub reason: &'static str,
    pub find: FindViolation,
    levels: &'static [SecurityLevel],
    /// The first minor version that has it, and the last.
    versions: (u32, u32),
    is_for_linux: bool,
}

const fn check(reason: &'static str, levels: &'static [SecurityLevel], find: FindViolation) -> SecurityCheck {
    SecurityCheck { reason, find, levels, versions: (0, u32::MAX), is_for_linux: false }
}

impl SecurityCheck {
    const fn since(self, minor: u32) -> Self {
        Self { versions: (minor, self.versions.1), ..self }
    }

    const fn before(self, minor: u32) -> Self {
        Self { versions: (self.versions.0, minor - 1), ..self }
    }

    const fn for_linux(self) -> Self {
        Self { is_for_linux: true, ..self }
    }

    pub fn applies(&self, policy: SecurityPolicy, is_for_windows: bool) -> bool {
        let minor = policy.minor.unwrap_or(u32::MAX);
        self.levels.contains(&policy.level)
            && (self.versions.0..=self.versions.1).contains(&minor)
            && !(self.is_for_linux && is_for_windows && minor >= KNOWS_WINDOWS)
    }
}

const BOTH: &[SecurityLevel] = &[Baseline, Restricted];
/// For a check whose place a stricter one takes.
const BASELINE: &[SecurityLevel] = &[Baseline];
const RESTRICTED: &[SecurityLevel] = &[Restricted];

/// Places in [`CHECKS`].
pub const APP_ARMOR: usize = 0;
pub const HOST_PORTS: usize = 5;

/// In the order in which the API server lists them.
pub const CHECKS: [SecurityCheck; 23] = [
    check("forbidden AppArmor profile", BOTH, |pod| pod.settings("appArmorProfile").find(|own| is_unconfined(own))),
    check("non-default capabilities", BASELINE, added_capabilities),
    check("non-default capabilities", RESTRICTED, added_capabilities).before(22),
    check("host namespaces", BOTH, |pod| {
        ["hostNetwork", "hostPID", "hostIPC"].iter().find_map(|key| flag(pod.spec, key))
    }),
    check("hostPath volumes", BASELINE, |pod| items(pod.spec, "volumes").iter().find_map(|own| get(own, "hostPath"))),
    check("hostPort", BOTH, host_port),
    check("probe or lifecycle host", BOTH, probed_host).since(34),
    check("privileged", BOTH, |pod| pod.contexts().find_map(|own| flag(own, "privileged"))),
    check("procMount", BOTH, |pod| pod.settings("procMount").find(|own| own.text() != Some("Default"))),
    check("seLinuxOptions", BOTH, |pod| se_linux_options(pod, &SE_LINUX_TYPES[..3])).before(31),
    check("seLinuxOptions", BOTH, |pod| se_linux_options(pod, &SE_LINUX_TYPES)).since(31),
    check("seccompProfile", BASELINE, |pod| pod.settings("seccompProfile").find(|own| is_unconfined(own))).since(19),
    check("forbidden sysctls", BOTH, |pod| sysctl_beyond(pod, &SAFE_SYSCTLS[..1])).before(27),
    check("forbidden sysctls", BOTH, |pod| sysctl_beyond(pod, &SAFE_SYSCTLS[..2])).since(27).before(29),
    check("forbidden sysctls", BOTH, |pod| sysctl_beyond(pod, &SAFE_SYSCTLS[..3])).since(29).before(32),
    check("forbidden sysctls", BOTH, |pod| sysctl_beyond(pod, &SAFE_SYSCTLS)).since(32),
    check("hostProcess", BOTH, |pod| pod.settings("windowsOptions").find_map(|own| flag(own, "hostProcess"))),
    check("allowPrivilegeEscalation != false", RESTRICTED, privilege_escalation).since(8).for_linux(),
    check("unrestricted capabilities", RESTRICTED, unrestricted_capabilities).since(22).for_linux(),
    check("restricted volume types", RESTRICTED, restricted_volume),
    check("runAsNonRoot != true", RESTRICTED, |pod| {
        pod.unmet("runAsNonRoot", |own| matches!(own.value, YamlValue::Bool(true)))
    }),
    check("runAsUser=0", RESTRICTED, |pod| pod.settings("runAsUser").find(|own| own.int() == Some(0))).since(23),
    check("seccompProfile", RESTRICTED, |pod| pod.unmet("seccompProfile", |own| !is_unconfined(own)))
        .since(19)
        .for_linux(),
];

pub struct PodSpec<'n> {
    spec: &'n YamlNode<'n>,
    context: Option<&'n YamlNode<'n>>,
    /// Init containers too, each with its own `securityContext`.
    containers: Vec<(&'n YamlNode<'n>, Option<&'n YamlNode<'n>>)>,
}

impl<'n> PodSpec<'n> {
    pub fn new(spec: &'n YamlNode<'n>) -> Self {
        let containers = container::LISTS.iter().flat_map(|key| items(spec, key));
        Self { spec, context: get(spec, CONTEXT), containers: containers.map(|own| (own, get(own, CONTEXT))).collect() }
    }

    fn contexts(&self) -> impl Iterator<Item = &'n YamlNode<'n>> {
        self.context.into_iter().chain(self.containers.iter().filter_map(|&(_, context)| context))
    }

    /// The value of `key` in each `securityContext` that has one.
    fn settings(&self, key: &str) -> impl Iterator<Item = &'n YamlNode<'n>> {
        self.contexts().filter_map(move |context| get(context, key))
    }

    /// For a setting that each container needs itself.
    fn unmet_by_container(&self, key: &str, is_met: fn(&YamlNode) -> bool) -> Option<&'n YamlNode<'n>> {
        self.containers.iter().find_map(|&(container, context)| match context.and_then(|own| get(own, key)) {
            Some(setting) => (!is_met(setting)).then_some(setting),
            None => Some(context.unwrap_or(container)),
        })
    }

    /// For one that a container may also have from the pod. No place may say otherwise.
    fn unmet(&self, key: &str, is_met: fn(&YamlNode) -> bool) -> Option<&'n YamlNode<'n>> {
        match self.context.and_then(|context| get(context, key)) {
            Some(_) => self.settings(key).find(|setting| !is_met(setting)),
            None => self.unmet_by_container(key, is_met),
        }
    }

    /// Such a pod cannot have Linux's settings, so `restricted` does not demand them.
    pub fn is_for_windows(&self) -> bool {
        get(self.spec, "os").is_some_and(|os| text(os, "name") == "windows")
    }
}

/// On the host's network, the API server makes each container port a host port.
fn host_port<'n>(pod: &PodSpec<'n>) -> Option<&'n YamlNode<'n>> {
    let key = if flag(pod.spec, "hostNetwork").is_some() { "containerPort" } else { "hostPort" };
    let ports = pod.containers.iter().flat_map(|(container, _)| items(container, "ports"));
    ports.filter_map(|port| get(port, key)).find(|number| number.int() != Some(0))
}

fn probed_host<'n>(pod: &PodSpec<'n>) -> Option<&'n YamlNode<'n>> {
    let keys = [probe::LIVENESS.key, probe::READINESS.key, probe::STARTUP.key, probe::LIFECYCLE.key];
    let mut fields = pod.containers.iter().flat_map(|(container, _)| keys.iter().filter_map(|key| get(container, key)));
    fields.find(|field| probe::names_host(field))
}

fn se_linux_options<'n>(pod: &PodSpec<'n>, types: &[&str]) -> Option<&'n YamlNode<'n>> {
    pod.settings("seLinuxOptions").find(|options| {
        let [own_type, user, role] = ["type", "user", "role"].map(|key| text(options, key));
        !(user.is_empty() && role.is_empty() && (own_type.is_empty() || types.contains(&own_type)))
    })
}

fn added_capabilities<'n>(pod: &PodSpec<'n>) -> Option<&'n YamlNode<'n>> {
    pod.settings("capabilities").find(|own| adds_any_but(own, DEFAULT_CAPABILITIES))
}

fn sysctl_beyond<'n>(pod: &PodSpec<'n>, safe: &[&str]) -> Option<&'n YamlNode<'n>> {
    pod.settings("sysctls")
        .flat_map(YamlNode::items)
        .find(|own| !safe.iter().any(|names| lists(names, text(own, "name"))))
}

fn privilege_escalation<'n>(pod: &PodSpec<'n>) -> Option<&'n YamlNode<'n>> {
    let is_off = |allowed: &YamlNode| matches!(allowed.value, YamlValue::Bool(false));
    pod.unmet_by_container("allowPrivilegeEscalation", is_off)
}

fn unrestricted_capabilities<'n>(pod: &PodSpec<'n>) -> Option<&'n YamlNode<'n>> {
    let are_restricted = |capabilities: &YamlNode| {
        items(capabilities, "drop").iter().any(|name| name.text() == Some("ALL"))
            && !adds_any_but(capabilities, "NET_BIND_SERVICE")
    };
    pod.unmet_by_container("capabilities", are_restricted)
}

fn restricted_volume<'n>(pod: &PodSpec<'n>) -> Option<&'n YamlNode<'n>> {
    let mut fields = items(pod.spec, "volumes").iter().flat_map(YamlNode::entries);
    fields.find(|field| !field.value.is_null() && is_restricted_source(&field.key)).map(|field| &field.value)
}

fn is_unconfined(profile: &YamlNode) -> bool {
    text(profile, "type") == "Unconfined"
}

fn adds_any_but(capabilities: &YamlNode, allowed: &str) -> bool {
    !items(capabilities, "add").iter().all(|name| lists(allowed, name.text().unwrap_or_default()))
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

fn get<'n>(holder: &'n YamlNode<'n>, key: &str) -> Option<&'n YamlNode<'n>> {
    holder.entry(key).map(|entry| &entry.value).filter(|value| !value.is_null())
}

fn items<'n>(holder: &'n YamlNode<'n>, key: &str) -> &'n [YamlNode<'n>] {
    get(holder, key).map_or(&[], YamlNode::items)
}

fn text<'n>(holder: &'n YamlNode<'n>, key: &str) -> &'n str {
    get(holder, key).and_then(YamlNode::text).unwrap_or_default()
}

/// The field `key`, if it is true.
fn flag<'n>(holder: &'n YamlNode<'n>, key: &str) -> Option<&'n YamlNode<'n>> {
    get(holder, key).filter(|own| matches!(own.value, YamlValue::Bool(true)))
}
