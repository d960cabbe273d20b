//! An object by its meaning. Two that the API server stores alike come out equal, however they are spelt.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Map, Value, json};

use super::defaults::{default, has_own_keys, pull_policy};
use super::manager::is_manager_mark;
use super::object_type::ObjectType;
use crate::kube::meta::LAST_APPLIED;
use crate::kube::quantity::Quantity;
use crate::manifest::{YamlNode, YamlValue};

/// Without its defaults, its empty values, and what only the cluster writes.
pub fn meaning(object: ObjectType, root: &YamlNode) -> Value {
    at(object, root, &mut Vec::new())
}

fn at<'n>(object: ObjectType, node: &'n YamlNode, keys: &mut Vec<&'n str>) -> Value {
    match &node.value {
        YamlValue::Null => Value::Null,
        YamlValue::List(items) => {
            let items = items.iter().filter(|item| !is_added_toleration(object, keys, item));
            let items: Vec<&YamlNode> = items.collect();
            let item = |item: &'n YamlNode| if item.is_collection() { at(object, item, keys) } else { json!(item) };
            if items.is_empty() { Value::Null } else { items.into_iter().map(item).collect() }
        }
        YamlValue::Map(entries) => {
            let mut map = Map::new();
            for entry in entries.iter() {
                keys.push(&entry.key);
                if !is_noise(keys) {
                    map.insert(entry.key.to_string(), at(object, &entry.value, keys));
                }
                keys.pop();
            }
            map.retain(|_, value| !value.is_null());
            if !object.is_custom {
                derive_defaults(object.kind, keys, &mut map);
            }
            if map.is_empty() && !counts_if_empty(object, keys) { Value::Null } else { Value::Object(map) }
        }
        _ => scalar(object, keys, node),
    }
}

fn scalar(object: ObjectType, keys: &[&str], node: &YamlNode) -> Value {
    let written = json!(node);
    let text = text(&written);
    if default(object, keys) == Some(&text) {
        return Value::Null;
    }
    if let Some(quantity) = quantity(object, keys, &text) {
        return json!(quantity.as_f64());
    }
    let is_empty = match keys {
        [holder @ .., _] if has_own_keys(holder) => false,
        _ if object.is_custom => written == "" || written == 0 || written == false,
        [.., "storageClassName"] => false,
        _ => written == "",
    };
    if is_empty { Value::Null } else { written }
}

/// A scalar without JSON's quotes.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Whether the value under this key of a pod spec is a quantity, or a map of them.
pub fn holds_quantities(key: &str) -> bool {
    matches!(key, "requests" | "limits" | "overhead" | "sizeLimit" | "divisor")
}

fn quantity(object: ObjectType, keys: &[&str], text: &str) -> Option<Quantity> {
    let is_quantity = match keys {
        [holder @ .., _] if has_own_keys(holder) => false,
        [_, "hard" | "capacity" | "limits", ..] | ["overhead", ..] | [.., "target", "value" | "averageValue"] => {
            !object.is_custom
        }
        _ => keys.iter().rev().take(2).any(|key| holds_quantities(key)),
    };
    is_quantity.then(|| Quantity::parse(text))?
}

/// No manifest can change these, or the cluster puts them back.
fn is_noise(keys: &[&str]) -> bool {
    match *keys {
        ["metadata", "annotations", key] => key == LAST_APPLIED,
        ["metadata", "labels", key] => key == "kubernetes.io/metadata.name",
        ["metadata", key] => !matches!(key, "labels" | "annotations"),
        ["apiVersion" | "kind" | "status"]
        | [.., "metadata", "creationTimestamp"]
        | ["spec", "volumeClaimTemplates", "apiVersion" | "kind" | "status"] => true,
        _ => false,
    }
}

/// Admission gives these to every Pod, at each update too.
fn is_added_toleration(object: ObjectType, keys: &[&str], item: &YamlNode) -> bool {
    let value = |key| item.entry(key).map(|entry| &entry.value);
    (object.kind, keys) == ("Pod", &["spec", "tolerations"])
        && matches!(
            value("key").and_then(YamlNode::text),
            Some("node.kubernetes.io/not-ready" | "node.kubernetes.io/unreachable")
        )
        && value("tolerationSeconds").is_some()
}

/// An empty selector selects all, and a missing one nothing. The others merely start a rollout.
fn counts_if_empty(object: ObjectType, keys: &[&str]) -> bool {
    match keys {
        [.., "labelSelector" | "namespaceSelector"] => true,
        [.., "template", "spec", "affinity"] | [.., "containers" | "initContainers", "securityContext"] => {
            !object.is_custom
        }
        _ => false,
    }
}

/// The defaults that follow from other fields of the same map.
fn derive_defaults(kind: &str, keys: &[&str], map: &mut Map<String, Value>) {
    match (kind, keys) {
        (_, [.., "spec", "containers" | "initContainers"]) => {
            let policy = map.get("image").and_then(Value::as_str).map(|image| json!(pull_policy(image)));
            fill(map, "imagePullPolicy", policy);
        }
        ("Pod", ["spec"]) | (_, [.., "template", "spec"]) => {
            let old_spelling = map.remove("serviceAccount");
            fill(map, "serviceAccountName", old_spelling);
        }
        ("Job", ["spec"]) => {
            let policy = if map.contains_key("podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" };
            fill(map, "podReplacementPolicy", Some(json!(policy)));
        }
        ("HorizontalPodAutoscaler", ["spec"]) => {
            let cpu = json!({"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}});
            fill(map, "metrics", Some(json!([{"type": "Resource", "resource": cpu}])));
        }
        ("HorizontalPodAutoscaler", ["spec", "behavior"]) => {
            let policy = |kind, value| json!({"type": kind, "value": value, "periodSeconds": 15});
            let (pods, percent) = (policy("Pods", 4), policy("Percent", 100));
            for (direction, policies) in [("scaleUp", json!([pods, percent])), ("scaleDown", json!([percent]))] {
                let mut rules = take_map(map, direction);
                fill(&mut rules, "policies", Some(policies));
                map.insert(direction.to_owned(), rules.into());
            }
        }
        ("Service", ["spec", "ports"]) => fill(map, "targetPort", map.get("port").cloned()),
        ("LimitRange", ["spec", "limits"]) if map.get("type").is_some_and(|own| own == "Container") => {
            for (key, from) in [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")] {
                let Some(Value::Object(mut amounts)) = map.get(from).cloned() else { continue };
                amounts.extend(take_map(map, key));
                map.insert(key.to_owned(), amounts.into());
            }
        }
        ("Secret", []) if map.contains_key("stringData") => {
            let mut data = take_map(map, "data");
            let written = take_map(map, "stringData").into_iter();
            data.extend(written.map(|(key, value)| (key, encoded_secret(&text(&value)).into())));
            map.insert("data".to_owned(), data.into());
        }
        _ => {}
    }
}

fn fill(map: &mut Map<String, Value>, key: &str, default: Option<Value>) {
    if let Some(default) = default {
        map.entry(key).or_insert(default);
    }
}

fn take_map(map: &mut Map<String, Value>, key: &str) -> Map<String, Value> {
    if let Some(Value::Object(taken)) = map.remove(key) { taken } else { Map::new() }
}

/// A value of a Secret's `stringData`, as its `data` has it.
pub fn encoded_secret(text: &str) -> String {
    BASE64_STANDARD.encode(text)
}

/// The reverse, for a value that is text.
pub fn decoded_secret(encoded: &str) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()
}

/// Whether a comparison goes by what this scalar says, so that a stand-in for it would change the result.
pub fn has_meaning(object: ObjectType, keys: &[&str], node: &YamlNode) -> bool {
    let text = text(&json!(node));
    // The stand-in for a number may happen to be the default.
    default(object, keys).is_some_and(|default| default == text || node.int().is_some())
        || quantity(object, keys, &text).is_some()
        || (keys == ["spec", "ports", "targetPort"] && node.int().is_some())
}

/// Whether the field under `keys` bears on what applying does, even where it stays the same.
pub fn is_consulted(object: ObjectType, keys: &[&str]) -> bool {
    match (object.kind, keys) {
        (_, ["metadata", "annotations", key]) => is_manager_mark(key),
        (
            _,
            [.., "containers" | "initContainers", "imagePullPolicy"]
            | [.., "spec", "serviceAccount" | "serviceAccountName"],
        ) => !object.is_custom,
        ("Job", ["spec", "completionMode" | "podFailurePolicy"] | ["status", "startTime"])
        | ("PersistentVolumeClaim", ["status"] | ["status", "capacity"])
        | ("ConfigMap" | "Secret", ["immutable"]) => true,
        _ => false,
    }
}
