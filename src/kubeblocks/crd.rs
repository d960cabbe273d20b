//! What each version's Cluster CRD makes of a manifest.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::schema::{
    CLUSTER, KnownIn, ON_A_COMPONENT, ON_BOTH_LEVELS, ON_THE_CLUSTER, UNRELEASED_IN_A_SHARDING, V1, V1_ALPHA1,
    VersionedField, replicas, shardings,
};
use super::version::Version;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::{Affinity, container, names};
use crate::manifest::Field;

const COMPONENT_NAME: NameRule = NameRule { length: 22, may_start_with_digit: false };
const SHARDING_NAME: NameRule = NameRule { length: 15, may_start_with_digit: true };

/// What a name must be, besides a DNS label.
struct NameRule {
    length: usize,
    may_start_with_digit: bool,
}

impl NameRule {
    fn admits(&self, name: &str) -> bool {
        let starts_well = self.may_start_with_digit || name.starts_with(|c: char| c.is_ascii_lowercase());
        starts_well && names::is_dns_label(name) && name.len() <= self.length
    }

    fn demand(&self) -> String {
        let first = if self.may_start_with_digit { "a letter or digit" } else { "a letter" };
        format!("be up to {} of `a-z`, `0-9` and `-`, with {first} first and no `-` last", self.length)
    }
}

#[derive(Debug)]
pub struct CrdValidation {
    pub findings: Findings,
    /// A field that the version lacks is an error too, but the Cluster is still shown as a lenient client sends it.
    pub is_refused: bool,
    /// Why the operator creates no pods for a Cluster that the CRD takes.
    pub rejection: Option<&'static str>,
}

impl CrdValidation {
    pub fn new(root: &Field, is_v1: bool, version: Version) -> Self {
        let mut crd =
            Crd { version, is_v1, findings: Findings::default(), unknown_fields: Findings::default(), rejection: None };
        if is_v1 && version != Version::V1_0 {
            let message = format!("KubeBlocks {} serves a Cluster under `{V1_ALPHA1}`, not `{V1}`.", version.as_str());
            crd.findings.add(Code::UnservedVersion, &root.get("apiVersion").site(), message);
        } else {
            CLUSTER.check(root, &mut crd.findings);
            crd.check_spec(&root.get("spec"));
        }
        let is_refused = crd.findings.errors() > 0;
        crd.findings.extend(&crd.unknown_fields);
        Self { findings: crd.findings, is_refused, rejection: crd.rejection }
    }
}

struct Crd {
    version: Version,
    is_v1: bool,
    findings: Findings,
    unknown_fields: Findings,
    rejection: Option<&'static str>,
}

impl Crd {
    fn check_spec(&mut self, spec: &Field) {
        self.check_level(spec, ON_THE_CLUSTER);
        let termination = spec.get("terminationPolicy");
        if self.is_v1 && termination.str() == "Halt" {
            self.findings.push(termination.not_one_of(&["DoNotTerminate", "Delete", "WipeOut"]));
        }
        let list = spec.get("componentSpecs");
        if list.is_empty_list() {
            self.findings.push(list.must("list at least one component, or be left out"));
        }
        let components = list.list(Field::clone);
        let shardings =
            if self.version == Version::V0_7 { Vec::new() } else { shardings(spec, self.is_v1).list(Field::clone) };
        for component in components.iter().cloned().chain(shardings.iter().map(|sharding| sharding.get("template"))) {
            self.check_level(&component, ON_A_COMPONENT);
            self.check_pods(&component);
        }
        for (sharding, prop) in shardings.iter().cartesian_product(UNRELEASED_IN_A_SHARDING) {
            self.refuse_field(sharding, prop.key);
        }
        for shards in shardings.iter().map(|sharding| sharding.get("shards")) {
            if self.is_v1 && !shards.is_set() {
                self.findings.push(shards.missing());
            }
        }
        self.check_names(&components, &shardings);
        match self.version {
            Version::V0_7 => self.check_against_0_8(spec, &components),
            _ => self.check_definitions(&components),
        }
    }

    fn check_level(&mut self, level: &Field, own_fields: &[VersionedField]) {
        for VersionedField { prop, known_in } in ON_BOTH_LEVELS.iter().chain(own_fields) {
            let is_known = match known_in {
                KnownIn::V1Alpha1 => !self.is_v1,
                KnownIn::From0_9 => self.version != Version::V0_7,
                KnownIn::V1Alpha1From0_9 => !self.is_v1 && self.version != Version::V0_7,
                KnownIn::V1 => self.is_v1,
                KnownIn::NoRelease => false,
            };
            if is_known {
                prop.shape.check(&level.get(prop.key), &mut self.findings);
            } else {
                self.refuse_field(level, prop.key);
            }
        }
        if self.version == Version::V0_9 {
            for term in Affinity::written_pod_terms(&level.get("schedulingPolicy").get("affinity")) {
                self.refuse_field(&term, "matchLabelKeys");
                self.refuse_field(&term, "mismatchLabelKeys");
            }
        }
    }

    fn check_pods(&mut self, component: &Field) {
        container::check_units(&component.get("resources"), &mut self.findings);
        let instances = component.get("instances");
        let taken: u64 = instances.items().map(|item| replicas(&item) as u64).sum();
        let replicas = replicas(component);
        if taken > replicas as u64 && self.version != Version::V0_7 {
            let message = format!(
                "The instance templates take {taken} replicas, and the component has {replicas}. KubeBlocks creates no pods for it."
            );
            self.findings.add(Code::InvalidValue, &instances.site(), message);
        }
    }

    fn refuse_field(&mut self, holder: &Field, key: &str) {
        let field = holder.get(key);
        if field.is_set() {
            let message = format!(
                "KubeBlocks {} has no `{key}` here. kubectl refuses the Cluster; a lenient client drops the field, as shown.",
                self.version.as_str()
            );
            self.unknown_fields.add(Code::UnknownField, &field.site(), message);
        }
    }

    fn check_names(&mut self, components: &[Field], shardings: &[Field]) {
        let mut seen = FxHashSet::default();
        for (holders, rule) in [(components, COMPONENT_NAME), (shardings, SHARDING_NAME)] {
            for field in holders.iter().map(|holder| holder.get("name")) {
                let Some(name) = field.text() else { continue };
                if !rule.admits(name) {
                    self.findings.push(field.must(&rule.demand()));
                } else if !seen.insert(name) {
                    self.findings.push(field.must(&format!("not repeat {}", words::code(name))));
                }
            }
        }
    }

    /// "0.7" stands for 0.8 too, so what only one of the two refuses is a warning.
    fn check_against_0_8(&mut self, spec: &Field, components: &[Field]) {
        self.needed_by_0_7(spec, "clusterDefinitionRef");
        for component in components {
            self.needed_by_0_7(component, "componentDefRef");
            self.unknown_to_0_7(component, "componentDef");
            self.unknown_to_0_7(component, "labels");
        }
    }

    fn needed_by_0_7(&mut self, holder: &Field, key: &str) {
        let field = holder.get(key);
        if !field.is_set() {
            let message = format!("KubeBlocks 0.7 refuses a Cluster without `{key}`. 0.8 accepts it.");
            self.findings.add(Code::NeedsNewerCrd, &field.site(), message);
        }
    }

    fn unknown_to_0_7(&mut self, holder: &Field, key: &str) {
        let field = holder.get(key);
        if field.is_set() {
            let message = format!("KubeBlocks 0.7 refuses a Cluster with `{key}`. 0.8 accepts it.");
            self.findings.add(Code::NeedsNewerCrd, &field.site(), message);
        }
    }

    fn check_definitions(&mut self, components: &[Field]) {
        let definitions = || components.iter().map(|component| component.get("componentDef"));
        let Some(missing) = definitions().find(|definition| !definition.is_set()) else { return };
        if definitions().any(|definition| definition.is_set()) {
            self.findings.push(missing.must("be on every component, or on none"));
        } else if self.version == Version::V1_0 && !self.is_v1 {
            let message =
                "KubeBlocks 1.0 creates no pods for a `v1alpha1` Cluster whose components have no `componentDef`.";
            self.findings.add(Code::DefinitionLost, &missing.site(), message);
            self.rejection = Some(message);
        }
    }
}
