//! The text of the annotation, as Federation's Go code reads and writes it.

use crate::base::{Ordered, json};
use crate::manifest::{YamlNode, YamlValue, parse_json};

/// The annotation in which a federated HorizontalPodAutoscaler lists the clusters that it has chosen.
///
/// ```
/// assert!(allocsim::federation::ANNOTATION.ends_with("/hpa-target-cluster-list"));
/// ```
pub const ANNOTATION: &str = "federation.kubernetes.io/hpa-target-cluster-list";

pub(super) const KEY: &str = "Names";

/// The cluster names in a value of [`ANNOTATION`], or a sentence that says why it cannot be read.
///
/// ```
/// use allocsim::federation::read_targets;
///
/// assert_eq!(read_targets(r#"{"names": ["us", "eu"]}"#)?, ["us", "eu"]);
/// assert!(read_targets(r#"{"Clusters": ["us"]}"#)?.is_empty());
/// assert!(read_targets(r#"["us"]"#).is_err());
/// # Ok::<(), String>(())
/// ```
pub fn read_targets(text: &str) -> Result<Vec<String>, String> {
    let root = parse_json(text)?;
    if !matches!(root.value, YamlValue::Map(_) | YamlValue::Null) {
        return Err(format!("It must be a JSON object, but is {}.", root.describe()));
    }
    // Go folds the long s to `s` too.
    let lists = root.entries().iter().filter(|entry| entry.key.replace('ſ', "s").eq_ignore_ascii_case(KEY));
    let mut targets = Vec::new();
    for list in lists.ordered_by_key(|list| list.value.span.start()) {
        targets = names(&list.value)?;
    }
    Ok(targets)
}

fn names(list: &YamlNode) -> Result<Vec<String>, String> {
    if !matches!(list.value, YamlValue::List(_) | YamlValue::Null) {
        return Err(format!("`{KEY}` must be a list, but is {}.", list.describe()));
    }
    match list.items().iter().find(|item| item.text().is_none() && !item.is_null()) {
        Some(item) => Err(format!("A name must be text, but one is {}.", item.describe())),
        None => Ok(list.items().iter().map(|item| item.text().unwrap_or_default().to_owned()).collect()),
    }
}

/// The value of [`ANNOTATION`] that Federation writes for these clusters, byte for byte.
///
/// ```
/// assert_eq!(allocsim::federation::write_targets(&["us", "r&d"]), r#"{"Names":["us","r\u0026d"]}"#);
/// ```
pub fn write_targets(names: &[impl AsRef<str>]) -> String {
    let is_unsafe_in_html = |c| matches!(c, '<' | '>' | '&' | '\u{2028}' | '\u{2029}');
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    json::escape(&serde_json::json!({KEY: names}).to_string(), is_unsafe_in_html)
}
