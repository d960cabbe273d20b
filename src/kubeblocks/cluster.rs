//! A Cluster, read for every version at once: files are read before the Scenario is known.

use std::sync::Arc;

use super::legacy::Legacy;
use super::schema::{self, Verdict};
use super::version::{Guess, Version};
use crate::base::source::{Identity, Located, Site};
use crate::base::words;
use crate::kube::pod::PodRules;
use crate::kube::{Labels, Origin, Toleration};
use crate::manifest::{Document, Field, Value};

#[derive(Debug)]
pub struct Cluster {
    pub id: Arc<Identity>,
    pub(super) is_v1: bool,
    pub(super) guess: Guess,
    /// In the order of [`Version::ALL`].
    pub(super) verdicts: Vec<Verdict>,
    pub(super) level: Level,
    pub(super) shorthand: Option<Legacy>,
    pub(super) components: Vec<Component>,
    /// What is not modelled, each as a sentence.
    pub(super) unmodelled: Vec<Located<&'static str>>,
}

#[derive(Debug)]
pub struct Component {
    pub name: String,
    pub replicas: Located<usize>,
    pub is_stopped: bool,
    pub labels: Labels,
    pub level: Level,
}

/// The scheduling fields of `spec`, or of one component.
#[derive(Debug)]
pub struct Level {
    pub origin: Origin,
    pub path: String,
    pub policy: Option<Located<PodRules>>,
    pub affinity: Option<Legacy>,
    pub tolerations: Option<Located<Vec<Toleration>>>,
    pub written: Vec<Written>,
}

/// The fields that win or lose together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Policy,
    Affinity,
    Tolerations,
    Shorthand,
}

/// One setting as the user wrote it.
#[derive(Debug)]
pub struct Written {
    pub group: Group,
    pub field: String,
    pub value: String,
    pub site: Site,
}

impl Written {
    /// Whether leaving it out would come to the same.
    pub fn is_neutral(&self) -> bool {
        matches!(self.value.as_str(), "" | "{}" | "[]" | "Preferred" | "SharedNode" | "none")
    }
}

impl Cluster {
    pub fn read(document: &Document) -> Self {
        let root = &document.root;
        let is_v1 = document.api_version == schema::V1;
        let spec = root.get("spec");
        Self {
            id: root.owner.clone(),
            is_v1,
            guess: Guess::of(&spec, is_v1),
            verdicts: Version::ALL.iter().map(|&version| Verdict::new(root, is_v1, version)).collect(),
            level: Level::read(&spec, Origin::Cluster),
            shorthand: Legacy::of_shorthand(&spec),
            components: spec.get("componentSpecs").list(|item| Component {
                name: item.get("name").string(),
                replicas: item.get("replicas").locate(item.get("replicas").count().unwrap_or(1)),
                is_stopped: item.get("stop").is_true(),
                labels: item.get("labels").string_map(),
                level: Level::read(item, Origin::Component),
            }),
            unmodelled: unmodelled(&spec),
        }
    }

    /// Its place in `componentSpecs`.
    pub fn component_named(&self, name: &str) -> Option<usize> {
        self.components.iter().position(|component| component.name == name)
    }
}

fn unmodelled(spec: &Field) -> Vec<Located<&'static str>> {
    let mut notices = Vec::new();
    let mut note_if_any = |list: Field, notice| {
        if list.items().next().is_some() {
            notices.push(list.locate(notice));
        }
    };
    for key in ["shardingSpecs", "shardings"] {
        note_if_any(spec.get(key), "Shardings are not simulated: their pods are neither shown nor placed.");
    }
    let components = spec.get("componentSpecs");
    for component in components.items() {
        let notice = "Instance templates are not simulated: every replica gets the component's own rules.";
        note_if_any(component.get("instances"), notice);
    }
    if notices.is_empty() && components.items().next().is_none() {
        let notice = "Without `componentSpecs`, the components come from a ClusterDefinition, which is not simulated.";
        notices.push(components.locate(notice));
    }
    notices
}

impl Level {
    fn read(field: &Field, origin: Origin) -> Self {
        let mut written = Vec::new();
        for (key, setting) in field.entries() {
            let (group, parts) = match key {
                "schedulingPolicy" => (Group::Policy, &PodRules::PROPS[..]),
                "affinity" => (Group::Affinity, schema::AFFINITY.props()),
                "tolerations" => (Group::Tolerations, &[][..]),
                "tenancy" | "availabilityPolicy" if origin == Origin::Cluster => (Group::Shorthand, &[][..]),
                _ => continue,
            };
            let earlier = written.len();
            let of = |field: String, value: &Field| Written { group, field, value: brief(value), site: value.site() };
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

    pub fn settings(&self, group: Group) -> impl Iterator<Item = &Written> {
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
        Some(Value::List(items)) if items.is_empty() => "[]".to_owned(),
        Some(Value::Map(entries)) if entries.is_empty() => "{}".to_owned(),
        Some(Value::List(_)) => field.list(item).join(", "),
        Some(Value::Map(_)) => field.entries().map(entry).collect::<Vec<_>>().join(", "),
        _ => field.string(),
    };
    text.char_indices().nth(120).map(|(cut, _)| format!("{}…", &text[..cut])).unwrap_or(text)
}
