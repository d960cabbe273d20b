//! Lists whose items are known by one of their fields, and not by their position.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::json;
use crate::manifest::YamlNode;

/// The field that tells apart the items of the list under `keys`. In Kubernetes' own kinds it is the `patchMergeKey`.
pub fn item_key(keys: &[&str]) -> Option<&'static str> {
    const BY_NAME: [&str; 10] = [
        "containers",
        "initContainers",
        "ephemeralContainers",
        "volumes",
        "imagePullSecrets",
        "schedulingGates",
        "resourceClaims",
        "componentSpecs",
        "shardings",
        "shardingSpecs",
    ];
    Some(match *keys {
        ["spec", "ports"] => "port",
        [.., "spec", list] if BY_NAME.contains(&list) => "name",
        [.., "spec", "topologySpreadConstraints"] => "topologyKey",
        [.., "spec", "hostAliases"] => "ip",
        [.., "containers" | "initContainers", "env"] => "name",
        [.., "containers" | "initContainers", "ports"] => "containerPort",
        [.., "containers" | "initContainers", "volumeMounts"] => "mountPath",
        [.., "containers" | "initContainers", "volumeDevices"] => "devicePath",
        _ => return None,
    })
}

/// Whether an item's key is fit to stand in a path, and is nothing that has strayed there.
pub fn is_plain_name(text: &str) -> bool {
    (1..=100).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
}

/// For each of `own`, where `others` has it. A repeat, such as a port for both TCP and UDP, goes with the same repeat.
pub fn counterparts<K: Hash + Eq>(
    own: impl Iterator<Item = K>,
    others: impl DoubleEndedIterator<Item = K> + ExactSizeIterator,
) -> Vec<Option<usize>> {
    let mut places: FxHashMap<K, Vec<usize>> = FxHashMap::default();
    for (at, key) in others.enumerate().rev() {
        places.entry(key).or_default().push(at);
    }
    own.map(|key| places.get_mut(&key)?.pop()).collect()
}

/// The same for the items of two lists.
pub fn matching_items(own: &[YamlNode], others: &[YamlNode], key: &str) -> Vec<Option<usize>> {
    let name = |item: &YamlNode| item.entry(key).map(|entry| json::to_string(&entry.value));
    counterparts(own.iter().map(name), others.iter().map(name))
}
