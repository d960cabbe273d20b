//! What each version's Cluster CRD makes of a manifest.

use super::Version;
use crate::base::{Numbering, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::Toleration;
use crate::kube::pod::PodRules;
use crate::manifest::{Field, Keys, Shape, optional, required};

pub const GROUP: &str = "apps.kubeblocks.io";
pub const V1: &str = "apps.kubeblocks.io/v1";
const V1_ALPHA1: &str = "apps.kubeblocks.io/v1alpha1";

const TENANCY: Shape = Shape::OneOf(&["SharedNode", "DedicatedNode"]);

pub const AFFINITY: Shape = Shape::Object(
    Keys::Known,
    &[
        optional("podAntiAffinity", &Shape::OneOf(&["Preferred", "Required"])),
        optional("topologyKeys", &Shape::Set),
        optional("nodeLabels", &Shape::TEXT_MAP),
        optional("tenancy", &TENANCY),
    ],
);

/// The scheduling fields, which differ by version. A component has the first three.
const SCHEDULING: [(&str, &Shape); 5] = [
    ("schedulingPolicy", &Shape::Object(Keys::Known, PodRules::PROPS)),
    ("affinity", &AFFINITY),
    ("tolerations", &Toleration::LIST),
    ("tenancy", &TENANCY),
    ("availabilityPolicy", &Shape::OneOf(&["zone", "node", "none"])),
];

const COMPONENT: Shape = Shape::Partial(
    Keys::Open,
    &[required("name", &Shape::Text), optional("replicas", &Shape::COUNT32), optional("labels", &Shape::TEXT_MAP)],
    "schedulingPolicy affinity tolerations componentDef componentDefRef serviceVersion instances",
);

const SPEC: Shape = Shape::Partial(
    Keys::Open,
    &[
        required("terminationPolicy", &Shape::OneOf(&["DoNotTerminate", "Halt", "Delete", "WipeOut"])),
        optional("componentSpecs", &Shape::List(&COMPONENT)),
    ],
    "schedulingPolicy affinity tolerations tenancy availabilityPolicy clusterDefinitionRef shardingSpecs shardings",
);

pub const CLUSTER: Shape = Shape::Object(Keys::Open, &[optional("spec", &SPEC)]);

#[derive(Debug)]
pub struct Verdict {
    pub findings: Findings,
    /// A field that the version lacks is an error too, but the Cluster is still shown as a lenient client sends it.
    pub is_refused: bool,
}

impl Verdict {
    pub fn new(root: &Field, api_version: &str, version: Version) -> Self {
        let mut findings = Findings::default();
        if let Some(problem) = unserved(api_version, version) {
            findings.add(Code::UnservedVersion, &root.get("apiVersion").site(), problem);
            return Self { findings, is_refused: true };
        }
        CLUSTER.check(root, &mut findings);
        let spec = root.get("spec");
        let mut lacking = Findings::default();
        let mut check_level = |level: &Field, fields: &[(&str, &Shape)], findings: &mut Findings| {
            for &(key, shape) in fields {
                let field = level.get(key);
                let is_known = if key == "schedulingPolicy" { version.has_policy() } else { api_version != V1 };
                if is_known {
                    shape.check(&field, findings);
                } else if field.is_set() {
                    let message = format!(
                        "KubeBlocks {} has no `{key}`. kubectl refuses the Cluster; a lenient client drops the field, \
                        as shown here.",
                        version.as_str()
                    );
                    lacking.add(Code::UnknownField, &field.site(), message);
                }
            }
        };
        let require = |field: Field, findings: &mut Findings| {
            if version == Version::V0_7 && !field.is_set() {
                findings.push(field.missing());
            }
        };
        check_level(&spec, &SCHEDULING, &mut findings);
        require(spec.get("clusterDefinitionRef"), &mut findings);
        let mut names = Numbering::default();
        for component in spec.get("componentSpecs").items() {
            check_level(&component, &SCHEDULING[..3], &mut findings);
            require(component.get("componentDefRef"), &mut findings);
            let (name, earlier) = (component.get("name"), names.names.len());
            if name.text().is_some_and(|name| names.number(name) < earlier) {
                findings.push(name.must(&format!("not repeat {}", words::code(name.str()))));
            }
        }
        let is_refused = findings.errors() > 0;
        findings.extend(&lacking);
        Self { findings, is_refused }
    }
}

fn unserved(api_version: &str, version: Version) -> Option<String> {
    let served = if version.has_legacy() { V1_ALPHA1 } else { V1 };
    (api_version != served && api_version != V1_ALPHA1).then(|| {
        format!("KubeBlocks {} serves a Cluster under `{served}`, not {}.", version.as_str(), words::code(api_version))
    })
}
