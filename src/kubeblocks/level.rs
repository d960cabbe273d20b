//! The scheduling fields that a Cluster and each of its components have.

use super::legacy::Legacy;
use super::schema;
use crate::base::source::{Located, Site};
use crate::base::words;
use crate::kube::pod::PodRules;
use crate::kube::{Origin, Toleration};
use crate::manifest::{Field, YamlValue};

/// The scheduling fields of `spec`, or of one component.
#[derive(Debug)]
pub struct SchedulingFields {
    pub origin: Origin,
    pub path: String,
    pub policy: Option<Located<PodRules>>,
    pub affinity: Option<Legacy>,
    pub tolerations: Option<Located<Vec<Toleration>>>,
    pub written: Vec<WrittenSetting>,
}

/// The fields that win or lose together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldGroup {
    Policy,
    Affinity,
    Tolerations,
    Shorthand,
}

/// One setting as the user wrote it.
#[derive(Debug)]
pub struct WrittenSetting {
    pub group: FieldGroup,
    pub field: String,
    pub value: String,
    pub site: Site,
}

impl WrittenSetting {
    /// Whether leaving it out would come to the same.
    pub fn is_neutral(&self) -> bool {
        matches!(self.value.as_str(), "" | "{}" | "[]" | "Preferred" | "SharedNode" | "none")
    }
}

impl SchedulingFields {
    pub fn read(field: &Field, origin: Origin) -> Self {
        let mut written = Vec::new();
        for (key, setting) in field.entries() {
            let (group, parts) = match key {
                "schedulingPolicy" => (FieldGroup::Policy, &PodRules::PROPS[..]),
                "affinity" => (FieldGroup::Affinity, schema::AFFINITY.props()),
                "tolerations" => (FieldGroup::Tolerations, &[][..]),
                "tenancy" | "availabilityPolicy" if origin == Origin::Cluster => (FieldGroup::Shorthand, &[][..]),
                _ => continue,
            };
            let earlier = written.len();
            let of =
                |field: String, value: &Field| WrittenSetting { group, field, value: brief(value), site: value.site() };
            for part in parts {
                written.extend(setting.get(part.key).if_set(|value| of(format!("{key}.{}", part.key), value)));
            }
            if written.len() == earlier && setting.is_set() {
                written.push(of(key.to_owned(), &setting));
            }
        }
        Self {
            origin,
            path: field.path.clone(),
            policy: field.get("schedulingPolicy").if_set(|policy| policy.locate(PodRules::read(policy, origin))),
            affinity: field.get("affinity").if_set(|affinity| Legacy::read(affinity, origin)),
            tolerations: field.get("tolerations").if_set(|list| list.locate(Toleration::read_list(list, origin))),
            written,
        }
    }

    pub fn settings(&self, group: FieldGroup) -> impl Iterator<Item = &WrittenSetting> {
        self.written.iter().filter(move |written| written.group == group)
    }
}

/// A value in a few words: a text as it is, and a collection by what names its members.
pub fn brief(field: &Field) -> String {
    let item = |item: &Field| {
        let name = item.text().or_else(|| item.get("key").text()).or_else(|| item.get("topologyKey").text());
        words::name(name.unwrap_or_default()).to_owned()
    };
    let entry =
        |(key, value): (&str, Field)| value.text().map_or_else(|| key.to_owned(), |text| format!("{key}={text}"));
    let text = match field.node.map(|node| &node.value) {
        Some(YamlValue::List(items)) if items.is_empty() => "[]".to_owned(),
        Some(YamlValue::Map(entries)) if entries.is_empty() => "{}".to_owned(),
        Some(YamlValue::List(_)) => field.list(item).join(", "),
        Some(YamlValue::Map(_)) => field.entries().map(entry).collect::<Vec<_>>().join(", "),
        _ => field.string(),
    };
    words::shortened(&text, 120)
}
