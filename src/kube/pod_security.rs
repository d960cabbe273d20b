//! The Pod Security Standards as of Kubernetes 1.34, which a Namespace can enforce on its new pods.
//!
//! Every Pod of an export is checked, so the checks look at the bare tree, and only one finding is given its place.

use std::sync::Arc;

use itertools::Itertools;

use super::container;
use super::validation::probe;
use super::validation::security::CONTEXT;
use super::validation::volume::is_restricted_source;
use crate::base::source::Site;
use crate::manifest::{Field, Node, Value};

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

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Privileged => "privileged",
            Self::Baseline => "baseline",
            Self::Restricted => "restricted",
        }
    }
}

/// With a container's name after it, the annotation that came before `appArmorProfile`.
pub const APP_ARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";

const DEFAULT_CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP \
    SETGID SETPCAP SETUID SYS_CHROOT";
const SE_LINUX_TYPES: &str = "container_t container_init_t container_kvm_t container_engine_t";
const SAFE_SYSCTLS: &str = "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_local_reserved_ports \
    net.ipv4.ip_unprivileged_port_start net.ipv4.ping_group_range net.ipv4.tcp_fin_timeout \
    net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes net.ipv4.tcp_keepalive_time net.ipv4.tcp_rmem \
    net.ipv4.tcp_syncookies net.ipv4.tcp_wmem";

struct Check {
    /// The API server's words for a pod that fails it.
    reason: &'static str,
    levels: &'static [Level],
    /// The value at fault, or the container that lacks one.
    find: for<'n> fn(&PodSpec<'n>) -> Option<&'n Node<'n>>,
}

const BOTH: &[Level] = &[Level::Baseline, Level::Restricted];
/// For a check whose place a stricter one takes.
const BASELINE: &[Level] = &[Level::Baseline];
const RESTRICTED: &[Level] = &[Level::Restricted];

/// Places in [`CHECKS`].
const APP_ARMOR: usize = 0;
const HOST_PORTS: usize = 4;

/// In the order in which the API server lists them.
const CHECKS: [Check; 18] = [
    Check {
        reason: "forbidden AppArmor profile",
        levels: BOTH,
        find: |pod| pod.settings("appArmorProfile").find(|own| is_unconfined(own)),
    },
    Check {
        reason: "non-default capabilities",
        levels: BASELINE,
        find: |pod| pod.settings("capabilities").find(|own| adds_any_but(own, DEFAULT_CAPABILITIES)),
    },
    Check {
        reason: "host namespaces",
        levels: BOTH,
        find: |pod| ["hostNetwork", "hostPID", "hostIPC"].iter().find_map(|key| flag(pod.spec, key)),
    },
    Check {
        reason: "hostPath volumes",
        levels: BASELINE,
        find: |pod| items(pod.spec, "volumes").iter().find_map(|volume| get(volume, "hostPath")),
    },
    Check { reason: "hostPort", levels: BOTH, find: host_port },
    Check { reason: "probe or lifecycle host", levels: BOTH, find: probed_host },
    Check { reason: "privileged", levels: BOTH, find: |pod| pod.contexts().find_map(|own| flag(own, "privileged")) },
    Check {
        reason: "procMount",
        levels: BOTH,
        find: |pod| pod.settings("procMount").find(|own| own.text() != Some("Default")),
    },
    Check { reason: "seLinuxOptions", levels: BOTH, find: se_linux_options },
    Check {
        reason: "seccompProfile",
        levels: BASELINE,
        find: |pod| pod.settings("seccompProfile").find(|own| is_unconfined(own)),
    },
    Check {
        reason: "forbidden sysctls",
        levels: BOTH,
        find: |pod| pod.settings("sysctls").flat_map(Node::items).find(|own| !lists(SAFE_SYSCTLS, text(own, "name"))),
    },
    Check {
        reason: "hostProcess",
        levels: BOTH,
        find: |pod| pod.settings("windowsOptions").find_map(|own| flag(own, "hostProcess")),
    },
    Check { reason: "allowPrivilegeEscalation != false", levels: RESTRICTED, find: privilege_escalation },
    Check { reason: "unrestricted capabilities", levels: RESTRICTED, find: unrestricted_capabilities },
    Check { reason: "restricted volume types", levels: RESTRICTED, find: restricted_volume },
    Check {
        reason: "runAsNonRoot != true",
        levels: RESTRICTED,
        find: |pod| pod.unmet("runAsNonRoot", |own| matches!(own.value, Value::Bool(true))),
    },
    Check {
        reason: "runAsUser=0",
        levels: RESTRICTED,
        find: |pod| pod.settings("runAsUser").find(|own| own.int() == Some(0)),
    },
    Check {
        reason: "seccompProfile",
        levels: RESTRICTED,
        find: |pod| pod.unmet("seccompProfile", |own| !is_unconfined(own)).filter(|_| !pod.is_for_windows()),
    },
];

/// The checks that a pod fails. The default fails none.
#[derive(Clone, Debug, Default)]
pub struct Violations {
    /// A bit for each of [`CHECKS`].
    failed: u32,
    /// That of the first, which the mildest level forbids. An exported Pod has none.
    site: Option<Arc<Site>>,
}

impl Violations {
    pub fn read(spec: &Field) -> Self {
        let Some(node) = spec.node else { return Self::default() };
        let pod = PodSpec::new(node);
        let mut violations = Self::default();
        for (at, check) in CHECKS.iter().enumerate() {
            let Some(fault) = (check.find)(&pod) else { continue };
            if violations.failed == 0 && !spec.owner.is_stored_pod() {
                violations.site = Some(Arc::new(field_of(fault, spec.clone()).site()));
            }
            violations.failed |= 1 << at;
        }
        violations
    }

    /// Adds what a template's `annotations` ask of AppArmor. A Pod that was created has the same in its spec.
    pub fn with_annotations(mut self, annotations: &Field) -> Self {
        let mut entries = annotations.raw_entries().iter();
        if let Some(entry) =
            entries.find(|own| own.key.starts_with(APP_ARMOR_PREFIX) && own.value.text() == Some("unconfined"))
        {
            self.failed |= 1 << APP_ARMOR;
            self.site = (!annotations.owner.is_stored_pod()).then(|| Arc::new(annotations.get(&entry.key).site()));
        }
        self
    }

    /// Those that `other` lacks.
    pub fn beyond(&self, other: &Self) -> Self {
        Self { failed: self.failed & !other.failed, site: None }
    }

    pub fn add(&mut self, other: &Self) {
        self.failed |= other.failed;
    }

    /// The API server's words, if it refuses the pod. `has_host_ports` is for those that a controller adds.
    pub fn refusal(&self, level: Level, has_host_ports: bool) -> Option<String> {
        let reasons = reasons(self.failed | u32::from(has_host_ports) << HOST_PORTS, level).join(", ");
        (!reasons.is_empty()).then(|| format!("violates PodSecurity \"{}:latest\": {reasons}", level.as_str()))
    }

    /// Where the spec has something that the level forbids.
    pub fn site(&self, level: Level) -> Option<&Site> {
        reasons(self.failed, level).next().and(self.site.as_deref())
    }
}

fn reasons(failed: u32, level: Level) -> impl Iterator<Item = &'static str> {
    let checks =
        CHECKS.iter().enumerate().filter(move |(at, own)| failed >> at & 1 == 1 && own.levels.contains(&level));
    checks.map(|(_, check)| check.reason)
}

struct PodSpec<'n> {
    spec: &'n Node<'n>,
    context: Option<&'n Node<'n>>,
    /// Init containers too, each with its own `securityContext`.
    containers: Vec<(&'n Node<'n>, Option<&'n Node<'n>>)>,
}

impl<'n> PodSpec<'n> {
    fn new(spec: &'n Node<'n>) -> Self {
        let containers = container::LISTS.iter().flat_map(|key| items(spec, key));
        Self { spec, context: get(spec, CONTEXT), containers: containers.map(|own| (own, get(own, CONTEXT))).collect() }
    }

    fn contexts(&self) -> impl Iterator<Item = &'n Node<'n>> {
        self.context.into_iter().chain(self.containers.iter().filter_map(|&(_, context)| context))
    }

    /// The value of `key` in each `securityContext` that has one.
    fn settings(&self, key: &str) -> impl Iterator<Item = &'n Node<'n>> {
        self.contexts().filter_map(move |context| get(context, key))
    }

    /// For a setting that each container needs itself.
    fn unmet_by_container(&self, key: &str, is_met: fn(&Node) -> bool) -> Option<&'n Node<'n>> {
        self.containers.iter().find_map(|&(container, context)| match context.and_then(|own| get(own, key)) {
            Some(setting) => (!is_met(setting)).then_some(setting),
            None => Some(context.unwrap_or(container)),
        })
    }

    /// For one that a container may also have from the pod. No place may say otherwise.
    fn unmet(&self, key: &str, is_met: fn(&Node) -> bool) -> Option<&'n Node<'n>> {
        match self.context.and_then(|context| get(context, key)) {
            Some(_) => self.settings(key).find(|setting| !is_met(setting)),
            None => self.unmet_by_container(key, is_met),
        }
    }

    /// Such a pod cannot have Linux's settings, so `restricted` does not demand them.
    fn is_for_windows(&self) -> bool {
        get(self.spec, "os").is_some_and(|os| text(os, "name") == "windows")
    }
}

/// On the host's network, the API server makes each container port a host port.
fn host_port<'n>(pod: &PodSpec<'n>) -> Option<&'n Node<'n>> {
    let key = if flag(pod.spec, "hostNetwork").is_some() { "containerPort" } else { "hostPort" };
    let ports = pod.containers.iter().flat_map(|(container, _)| items(container, "ports"));
    ports.filter_map(|port| get(port, key)).find(|number| number.int() != Some(0))
}

fn probed_host<'n>(pod: &PodSpec<'n>) -> Option<&'n Node<'n>> {
    let keys = [probe::LIVENESS.key, probe::READINESS.key, probe::STARTUP.key, probe::LIFECYCLE.key];
    let mut fields = pod.containers.iter().flat_map(|(container, _)| keys.iter().filter_map(|key| get(container, key)));
    fields.find(|field| probe::names_host(field))
}

fn se_linux_options<'n>(pod: &PodSpec<'n>) -> Option<&'n Node<'n>> {
    pod.settings("seLinuxOptions").find(|options| {
        let [own_type, user, role] = ["type", "user", "role"].map(|key| text(options, key));
        !(user.is_empty() && role.is_empty() && (own_type.is_empty() || lists(SE_LINUX_TYPES, own_type)))
    })
}

fn privilege_escalation<'n>(pod: &PodSpec<'n>) -> Option<&'n Node<'n>> {
    let is_off = |allowed: &Node| matches!(allowed.value, Value::Bool(false));
    pod.unmet_by_container("allowPrivilegeEscalation", is_off).filter(|_| !pod.is_for_windows())
}

fn unrestricted_capabilities<'n>(pod: &PodSpec<'n>) -> Option<&'n Node<'n>> {
    let are_restricted = |capabilities: &Node| {
        items(capabilities, "drop").iter().any(|name| name.text() == Some("ALL"))
            && !adds_any_but(capabilities, "NET_BIND_SERVICE")
    };
    pod.unmet_by_container("capabilities", are_restricted).filter(|_| !pod.is_for_windows())
}

fn restricted_volume<'n>(pod: &PodSpec<'n>) -> Option<&'n Node<'n>> {
    let mut fields = items(pod.spec, "volumes").iter().flat_map(Node::entries);
    fields.find(|field| !field.value.is_null() && is_restricted_source(&field.key)).map(|field| &field.value)
}

fn is_unconfined(profile: &Node) -> bool {
    text(profile, "type") == "Unconfined"
}

fn adds_any_but(capabilities: &Node, allowed: &str) -> bool {
    !items(capabilities, "add").iter().all(|name| lists(allowed, name.text().unwrap_or_default()))
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

fn get<'n>(holder: &'n Node<'n>, key: &str) -> Option<&'n Node<'n>> {
    holder.entry(key).map(|entry| &entry.value).filter(|value| !value.is_null())
}

fn items<'n>(holder: &'n Node<'n>, key: &str) -> &'n [Node<'n>] {
    get(holder, key).map_or(&[], Node::items)
}

fn text<'n>(holder: &'n Node<'n>, key: &str) -> &'n str {
    get(holder, key).and_then(Node::text).unwrap_or_default()
}

/// The field `key`, if it is true.
fn flag<'n>(holder: &'n Node<'n>, key: &str) -> Option<&'n Node<'n>> {
    get(holder, key).filter(|own| matches!(own.value, Value::Bool(true)))
}

/// The field, at or below `from`, whose value is `node`.
fn field_of<'a>(node: &Node, from: Field<'a>) -> Field<'a> {
    fn holds(tree: &Node, node: &Node) -> bool {
        let mut children = tree.entries().iter().map(|entry| &entry.value).chain(tree.items());
        std::ptr::addr_eq(tree, node) || children.any(|child| holds(child, node))
    }
    let leads_there = |child: &Field| child.node.is_some_and(|tree| holds(tree, node));
    let child = from.entries().map(|(_, child)| child).chain(from.items()).find(leads_there);
    child.map_or(from, |child| field_of(node, child))
}
