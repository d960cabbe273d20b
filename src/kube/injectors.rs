//! The labels and annotations by which well-known webhooks decide on a pod's sidecars, and on their size.

use crate::manifest::Field;

/// They turn a sidecar on or off, for a pod or for a whole Namespace.
const SWITCHES: [&str; 11] = [
    "appmesh.k8s.aws/sidecarInjectorWebhook",
    "consul.hashicorp.com/connect-inject",
    "dapr.io/enabled",
    "gke-gcsfuse/volumes",
    "istio-injection",
    "istio.io/rev",
    "kuma.io/sidecar-injection",
    "linkerd.io/inject",
    "sidecar.istio.io/inject",
    "sidecar.opentelemetry.io/inject",
    "vault.hashicorp.com/agent-inject",
];

/// How the keys of their other settings start.
const SETTINGS: [&str; 9] = [
    "config.linkerd.io/proxy-cpu",
    "config.linkerd.io/proxy-memory",
    "consul.hashicorp.com/sidecar-proxy",
    "dapr.io/sidecar-",
    "gke-gcsfuse/",
    "instrumentation.opentelemetry.io/inject",
    "sidecar.istio.io/proxy",
    "vault.hashicorp.com/agent-limits",
    "vault.hashicorp.com/agent-requests",
];

pub fn is_switch(key: &str) -> bool {
    SWITCHES.contains(&key)
}

/// Whether an object's `metadata` asks for some sidecar, or declines one.
pub fn wish(metadata: &Field) -> Option<bool> {
    let maps = ["labels", "annotations"].into_iter().filter_map(|key| metadata.node?.entry(key));
    let switches = maps.flat_map(|map| map.value.entries()).filter(|entry| is_switch(&entry.key));
    switches.map(|entry| !matches!(entry.value.text(), None | Some("false" | "disabled"))).max()
}

/// Whether the field under `keys`, in an object of this `kind`, is a switch or a setting.
pub fn steers_injector(kind: &str, keys: &[&str]) -> bool {
    match (kind, keys) {
        ("Namespace", ["metadata", "labels" | "annotations", key])
        | (_, [.., "template", "metadata", "labels" | "annotations", key]) => {
            is_switch(key) || SETTINGS.iter().any(|start| key.starts_with(start))
        }
        _ => false,
    }
}
