//! The labels and annotations by which well-known webhooks decide on a pod's sidecars, and on their size.

/// How their keys start.
const KEYS: [&str; 16] = [
    "appmesh.k8s.aws/",
    "config.linkerd.io/proxy-cpu",
    "config.linkerd.io/proxy-memory",
    "consul.hashicorp.com/connect-inject",
    "consul.hashicorp.com/sidecar-proxy",
    "dapr.io/enabled",
    "dapr.io/sidecar-",
    "gke-gcsfuse/",
    "instrumentation.opentelemetry.io/inject",
    "istio-injection",
    "istio.io/rev",
    "kuma.io/sidecar-injection",
    "linkerd.io/inject",
    "sidecar.istio.io/",
    "sidecar.opentelemetry.io/inject",
    "vault.hashicorp.com/agent-",
];

/// Whether the field under `keys`, in an object of this `kind`, is one of those.
pub fn steers_injector(kind: &str, keys: &[&str]) -> bool {
    match (kind, keys) {
        ("Namespace", ["metadata", "labels" | "annotations", key])
        | (_, [.., "template", "metadata", "labels" | "annotations", key]) => {
            KEYS.iter().any(|start| key.starts_with(start))
        }
        _ => false,
    }
}
