//! Kubernetes' own kinds that are not simulated, under a version that no cluster serves any more.

use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::Document;

/// By group, those that are served as `v1` alone. A PodSecurityPolicy is gone altogether.
const STABLE: [(&str, &str); 12] = [
    ("admissionregistration.k8s.io", "MutatingWebhookConfiguration ValidatingWebhookConfiguration"),
    ("apiextensions.k8s.io", "CustomResourceDefinition"),
    ("apiregistration.k8s.io", "APIService"),
    ("certificates.k8s.io", "CertificateSigningRequest"),
    ("coordination.k8s.io", "Lease"),
    ("discovery.k8s.io", "EndpointSlice"),
    ("extensions", "Ingress NetworkPolicy PodSecurityPolicy"),
    ("flowcontrol.apiserver.k8s.io", "FlowSchema PriorityLevelConfiguration"),
    ("networking.k8s.io", "Ingress IngressClass"),
    ("policy", "PodSecurityPolicy"),
    ("rbac.authorization.k8s.io", "ClusterRole ClusterRoleBinding Role RoleBinding"),
    ("storage.k8s.io", "CSIDriver CSIStorageCapacity VolumeAttachment"),
];

pub fn check(document: &Document, findings: &mut Findings) {
    let id = document.root.owner;
    let has_kind =
        |(group, kinds): &(&str, &str)| *group == document.group() && kinds.split(' ').any(|own| own == id.kind);
    if !id.is_live() && !document.api_version.ends_with("/v1") && STABLE.iter().any(has_kind) {
        let message =
            format!("Kubernetes no longer serves the kind {} under {}.", id.kind, words::code(document.api_version));
        let cure = "Move it to today's version, as the Kubernetes guide to deprecated APIs describes.";
        findings.add_with_cure(Code::RemovedVersion, &document.root.get("apiVersion").site(), message, cure);
    }
}
