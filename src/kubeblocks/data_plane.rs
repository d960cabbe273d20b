//! The operator's settings for all Clusters, decoded as Go's `encoding/json` would.

use std::borrow::Cow;

use super::cluster::brief;
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::{Affinity, Origin, Toleration};
use crate::manifest::{Entry, Field, Node, Shape, Value, parse_json, parse_yaml, quote};

/// The default of the Helm chart's `dataPlane.affinity`, from 0.7 to 0.9.
///
/// ```
/// assert!(serde_json::from_str::<allocsim::kube::Affinity>(allocsim::kubeblocks::HELM_AFFINITY).is_ok());
/// ```
pub const HELM_AFFINITY: &str = concat!(
    r#"{"nodeAffinity":{"preferredDuringSchedulingIgnoredDuringExecution":[{"weight":100,"#,
    r#""preference":{"matchExpressions":[{"key":"kb-data","operator":"In","values":["true"]}]}}]}}"#
);

/// The default of the Helm chart's `dataPlane.tolerations`, from 0.7 to 0.9.
///
/// ```
/// let tolerations: Vec<allocsim::kube::Toleration> = serde_json::from_str(allocsim::kubeblocks::HELM_TOLERATIONS)?;
/// assert_eq!(tolerations[0].key, "kb-data");
/// # Ok::<(), serde_json::Error>(())
/// ```
pub const HELM_TOLERATIONS: &str = r#"[{"key":"kb-data","operator":"Equal","value":"true","effect":"NoSchedule"}]"#;

const CONFIG_KEYS: [&str; 2] = ["DATA_PLANE_AFFINITY", "DATA_PLANE_TOLERATIONS"];

/// The affinity and the tolerations that one Scenario or ConfigMap sets.
#[derive(Clone, Debug, Default)]
pub struct DataPlane(pub(super) [Option<Given>; 2]);

/// One of the two settings. Its findings wait until the version is known, because 1.0 never reads it.
#[derive(Clone, Debug)]
pub struct Given {
    pub site: Site,
    pub json: String,
    pub brief: String,
    pub affinity: Affinity,
    pub tolerations: Vec<Toleration>,
    pub findings: Findings,
}

impl DataPlane {
    pub(super) fn read([affinity, tolerations]: [Field; 2]) -> Self {
        Self([
            affinity.if_set(|field| Given::read(field, &Affinity::SHAPE)),
            tolerations.if_set(|field| Given::read(field, &Toleration::LIST)),
        ])
    }

    /// The settings in a ConfigMap, if it is the operator's.
    pub fn of_config_map(root: &Field, findings: &mut Findings) -> Option<Self> {
        let entry = root.get("data").get("config.yaml");
        let text = entry.text().filter(|text| CONFIG_KEYS.iter().any(|key| text.contains(key)))?;
        let message = "This entry is not valid YAML, so its data-plane settings are left out.";
        let config = parse_yaml(text).or_else(|| {
            findings.add(Code::NotSimulated, &entry.site(), message);
            None
        })?;
        Some(Self::read(CONFIG_KEYS.map(|key| entry.narrowed(&format!("{key}:")).embed(&config).get(key))))
    }
}

impl Given {
    fn read(field: &Field, shape: &Shape) -> Self {
        let mut given = Self {
            site: field.site(),
            json: field.text().map_or_else(|| json(field), str::to_owned),
            brief: String::new(),
            affinity: Affinity::default(),
            tolerations: Vec::new(),
            findings: Findings::default(),
        };
        match field.text().filter(|text| !text.is_empty()).map(parse_json) {
            Some(Ok(node)) => given.decode(&field.embed(&node), shape, true),
            Some(Err(problem)) => fail(field, &format!("This is not strict JSON. {problem}"), &mut given.findings),
            None if field.text().is_some() => {}
            None => given.decode(field, shape, false),
        }
        given
    }

    fn decode(&mut self, field: &Field, shape: &Shape, is_text: bool) {
        let node = Decoder { is_text, findings: &mut self.findings }.decode(field, shape);
        if self.findings.errors() == 0 {
            let mut decoded = field.clone();
            decoded.node = node.as_ref();
            self.brief = brief(&decoded);
            self.affinity = Affinity::read(&decoded, Origin::DataPlane);
            self.tolerations = Toleration::read_list(&decoded, Origin::DataPlane);
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.json.trim(), "" | "null" | "{}" | "[]")
    }
}

fn fail(field: &Field, problem: &str, findings: &mut Findings) {
    findings.add(Code::DataPlaneInvalid, &field.site(), format!("{problem} KubeBlocks then fails on every Cluster."));
}

/// Rewrites a tree with its keys in their usual spelling, and without those that Go drops.
struct Decoder<'f> {
    /// In JSON text `1.0` is no integer. In an object it becomes one on its way to that text.
    is_text: bool,
    findings: &'f mut Findings,
}

impl Decoder<'_> {
    fn decode<'t>(&mut self, field: &Field<'t>, shape: &Shape) -> Option<Node<'t>> {
        let node = field.node?;
        let value = match (shape, &node.value) {
            (Shape::Text, Value::Text(_)) => node.value.clone(),
            (&Shape::Int(min, max), Value::Int(_) | Value::Float(_))
                if node.int().is_some_and(|int| (min..=max).contains(&int))
                    && !(self.is_text && matches!(node.value, Value::Float(_))) =>
            {
                node.value.clone()
            }
            (Shape::List(shape), Value::List(_)) => {
                Value::List(field.items().map(|item| self.member(&item, shape, node)).collect::<Vec<_>>().into())
            }
            (Shape::Map(_) | Shape::Object(..), Value::Map(entries)) => {
                Value::Map(self.entries(field, entries, shape).into())
            }
            _ => {
                let wanted = if matches!(shape, Shape::Int(..)) { "a whole number in range" } else { shape.describe() };
                fail(field, &format!("{} must be {wanted}, but is {}.", field.label(), node.describe()), self.findings);
                return None;
            }
        };
        Some(Node { value, ..*node })
    }

    /// A null in a list or map stays, as an empty value.
    fn member<'t>(&mut self, field: &Field<'t>, shape: &Shape, parent: &Node) -> Node<'t> {
        let empty = Node { value: Value::Text(Cow::Borrowed("")), span: parent.span, style: parent.style };
        self.decode(field, shape).unwrap_or(empty)
    }

    fn entries<'t>(&mut self, field: &Field<'t>, entries: &[Entry<'t>], shape: &Shape) -> Vec<Entry<'t>> {
        let mut kept: Vec<Entry> = Vec::new();
        for ((key, member), entry) in field.entries().zip(entries) {
            if let Shape::Map(shape) = shape {
                kept.push(Entry { value: self.member(&member, shape, &entry.value), ..entry.clone() });
            } else if let Some(prop) = shape.props().iter().find(|prop| prop.key.eq_ignore_ascii_case(key)) {
                let Some(value) = self.decode(&member, prop.shape) else { continue };
                kept.retain(|earlier| earlier.key != prop.key);
                kept.push(Entry { key: prop.key.into(), value, ..*entry });
            } else {
                let hint = words::suggestion(key, shape.keys());
                let message = format!("KubeBlocks drops the unknown key {} without a word.{hint}", words::code(key));
                self.findings.add(Code::DataPlaneDroppedKey, &member.site(), message);
            }
        }
        kept
    }
}

/// A value as JSON text.
fn json(field: &Field) -> String {
    let text = |text: &str| quote(text, |_| false);
    match field.node.map(|node| &node.value) {
        None | Some(Value::Null) => "null".to_owned(),
        Some(Value::Bool(flag)) => flag.to_string(),
        Some(Value::Int(_) | Value::Float(_)) => field.int().map_or(field.written().to_owned(), |int| int.to_string()),
        Some(Value::Text(value)) => text(value),
        Some(Value::List(_)) => format!("[{}]", field.list(json).join(",")),
        Some(Value::Map(_)) => {
            let members = field.entries().map(|(key, value)| format!("{}:{}", text(key), json(&value)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
    }
}
