//! The Pod Security Standards up to Kubernetes 1.34, which a Namespace can enforce on its new pods.

mod checks;

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use crate::base::source::Site;
use crate::manifest::{Field, YamlNode};
use checks::{APP_ARMOR, CHECKS, HOST_PORTS, PodSpec, SecurityCheck};

/// From the one that allows the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SecurityLevel {
    Privileged,
    Baseline,
    Restricted,
}

impl SecurityLevel {
    fn named(name: &str) -> Self {
        match name {
            "baseline" => Self::Baseline,
            "restricted" => Self::Restricted,
            _ => Self::Privileged,
        }
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::Privileged => "privileged",
            Self::Baseline => "baseline",
            Self::Restricted => "restricted",
        }
    }
}

/// What a Namespace enforces.
#[derive(Clone, Copy, Debug)]
pub struct SecurityPolicy {
    pub level: SecurityLevel,
    /// The 24 of `v1.24`. None for `latest`.
    pub minor: Option<u32>,
}

impl SecurityPolicy {
    /// From the values of its two labels.
    pub fn named(level: &str, version: &str) -> Self {
        Self { level: SecurityLevel::named(level), minor: minor_of(version) }
    }
}

fn minor_of(version: &str) -> Option<u32> {
    version.strip_prefix("v1.")?.parse().ok()
}

/// For a Namespace's label. It completes "must …".
pub fn label_problem(key: &str, value: &str) -> Option<&'static str> {
    match key.strip_prefix("pod-security.kubernetes.io/")? {
        "enforce" | "audit" | "warn" => {
            (SecurityLevel::named(value).as_str() != value).then_some("be `privileged`, `baseline` or `restricted`")
        }
        "enforce-version" | "audit-version" | "warn-version" => {
            (value != "latest" && minor_of(value).is_none()).then_some("be `latest`, or a release such as `v1.30`")
        }
        _ => None,
    }
}

impl fmt::Display for SecurityPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.minor {
            Some(minor) => write!(f, "{}:v1.{minor}", self.level.as_str()),
            None => write!(f, "{}:latest", self.level.as_str()),
        }
    }
}

/// With a container's name after it, the annotation that came before `appArmorProfile`.
pub const APP_ARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";

/// The checks that a pod fails. The default fails none.
#[derive(Clone, Debug, Default)]
pub struct Violations {
    /// A bit for each of [`CHECKS`].
    failed: u32,
    is_for_windows: bool,
    /// That of the first, which the mildest level forbids. An exported Pod has none.
    site: Option<Arc<Site>>,
}

impl Violations {
    pub fn read(spec: &Field) -> Self {
        let Some(node) = spec.node else { return Self::default() };
        let pod = PodSpec::new(node);
        let mut violations = Self { is_for_windows: pod.is_for_windows(), ..Self::default() };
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
        Self { failed: self.failed & !other.failed, ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        self.failed |= other.failed;
    }

    /// The API server's words, if it refuses the pod. `has_host_ports` is for those that a controller adds.
    pub fn refusal(&self, policy: SecurityPolicy, has_host_ports: bool) -> Option<String> {
        let reasons = self.reasons(self.failed | u32::from(has_host_ports) << HOST_PORTS, policy).join(", ");
        (!reasons.is_empty()).then(|| format!("violates PodSecurity \"{policy}\": {reasons}"))
    }

    /// Where the spec has something that the policy forbids.
    pub fn site(&self, policy: SecurityPolicy) -> Option<&Site> {
        self.reasons(self.failed, policy).next().and(self.site.as_deref())
    }

    fn reasons(&self, failed: u32, policy: SecurityPolicy) -> impl Iterator<Item = &'static str> {
        let is_failed = move |(at, own): &(usize, &SecurityCheck)| {
            failed >> at & 1 == 1 && own.applies(policy, self.is_for_windows)
        };
        CHECKS.iter().enumerate().filter(is_failed).map(|(_, check)| check.reason)
    }
}

/// The field, at or below `from`, whose value is `node`.
fn field_of<'a>(node: &YamlNode, from: Field<'a>) -> Field<'a> {
    fn holds(tree: &YamlNode, node: &YamlNode) -> bool {
        let mut children = tree.entries().iter().map(|entry| &entry.value).chain(tree.items());
        std::ptr::addr_eq(tree, node) || children.any(|child| holds(child, node))
    }
    let leads_there = |child: &Field| child.node.is_some_and(|tree| holds(tree, node));
    let child = from.entries().map(|(_, child)| child).chain(from.items()).find(leads_there);
    child.map_or(from, |child| field_of(node, child))
}
