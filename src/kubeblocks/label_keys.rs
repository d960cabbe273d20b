//! The keys of the labels that KubeBlocks sets.

pub const INSTANCE: &str = "app.kubernetes.io/instance";
pub const COMPONENT_NAME: &str = "apps.kubeblocks.io/component-name";
pub const SHARDING_NAME: &str = "apps.kubeblocks.io/sharding-name";
pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
pub const NAME: &str = "app.kubernetes.io/name";
pub const COMPONENT: &str = "app.kubernetes.io/component";
pub const VERSION: &str = "app.kubernetes.io/version";

/// A Cluster's own labels with these keys never reach its pods.
pub const RESERVED: [&str; 9] = [
    MANAGED_BY,
    NAME,
    INSTANCE,
    COMPONENT,
    VERSION,
    COMPONENT_NAME,
    SHARDING_NAME,
    "apps.kubeblocks.io/managed-by",
    "kubeblocks.io/role",
];
