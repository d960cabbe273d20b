//! The values of a server template that have other spellings, so that a comparison goes by their meaning.

use crate::apply::holds_quantities;
use crate::base::json;
use crate::kube::quantity::Quantity;
use crate::manifest::YamlNode;

/// What Agones and Kubernetes give a server anyway. Templates are compared without these.
pub const LATER_DEFAULTS: [(&str, &str); 14] = [
    ("portPolicy", "Dynamic"),
    ("protocol", "UDP"),
    ("range", "default"),
    ("scheduling", "Packed"),
    ("initialDelaySeconds", "5"),
    ("periodSeconds", "5"),
    ("failureThreshold", "3"),
    ("logLevel", "Info"),
    ("grpcPort", "9357"),
    ("httpPort", "9358"),
    ("safe", "Never"),
    ("dnsPolicy", "ClusterFirst"),
    ("schedulerName", "default-scheduler"),
    ("terminationGracePeriodSeconds", "30"),
];

/// The CRD fills it in.
pub const IMMUTABLE_REPLICAS: (&str, i64) = ("immutableReplicas", 1);

/// Whether the scalar under these keys is a default, a quantity, or a zero, which Go cannot tell from a missing value.
pub fn has_meaning(keys: &[&str], value: &YamlNode) -> bool {
    let key = keys.last().copied().unwrap_or_default();
    let text = value.text().map_or_else(|| json::to_string(value), str::to_owned);
    value.int().is_some_and(|int| int == 0 || (key, int) == IMMUTABLE_REPLICAS)
        || LATER_DEFAULTS.contains(&(key, &text))
        || (keys.iter().any(|key| holds_quantities(key)) && Quantity::parse(&text).is_some())
}
