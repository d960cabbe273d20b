//! The operator's settings for all Clusters.

use super::go_json::{Decoder, fail};
use super::level::brief;
use crate::base::json;
use crate::base::source::{Located, Site};
use crate::diagnostic::{Code, Findings};
use crate::kube::{Affinity, Origin, Toleration};
use crate::manifest::{Field, FieldRole, Keys, Shape, YamlNode, YamlValue, optional, parse_json, parse_yaml, print};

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

const CONFIG_KEYS: [&str; 3] = ["DATA_PLANE_AFFINITY", "DATA_PLANE_TOLERATIONS", "DEFAULT_STORAGE_CLASS"];

/// It is not checked.
pub const CONFIG_MAP: Shape =
    Shape::Object(Keys::Open, &[optional("data", &DATA).about("Its entries, of which only `config.yaml` is read.")]);
const DATA: Shape = Shape::Object(
    Keys::Open,
    &[optional("config.yaml", &Shape::Text)
        .with_role(FieldRole::PartlyRead(settings_in))
        .about("The operator's `DATA_PLANE_AFFINITY`, `DATA_PLANE_TOLERATIONS` and `DEFAULT_STORAGE_CLASS`.")],
);

fn is_operators(config: &str) -> bool {
    CONFIG_KEYS.iter().any(|key| config.contains(key))
}

/// A `config.yaml` with only these settings, which is still the operator's, and still broken if it was.
fn settings_in<'t>(entry: &YamlNode<'t>) -> Option<YamlNode<'t>> {
    let text = entry.text().filter(|text| is_operators(text))?;
    let kept = parse_yaml(text).map(|config| {
        let settings = config.entries().iter().filter(|entry| CONFIG_KEYS.contains(&&*entry.key));
        print(&YamlNode::new(YamlValue::Map(settings.cloned().collect())), text)
    });
    let kept = match kept {
        Some(kept) if is_operators(&kept) => kept,
        Some(_) => format!("{}: null\n", CONFIG_KEYS[0]),
        None => format!("{}: [left out by allocsim\n", CONFIG_KEYS[0]),
    };
    Some(YamlNode::new(YamlValue::Text(kept.into())))
}

/// What one Scenario or ConfigMap sets.
#[derive(Debug, Default)]
pub struct DataPlane {
    pub affinity: Option<Decoded<Affinity>>,
    pub tolerations: Option<Decoded<Vec<Toleration>>>,
    pub storage_class: Option<Located<String>>,
}

#[derive(Debug)]
pub struct Decoded<T> {
    /// Empty if it cannot be decoded.
    pub value: T,
    pub written: DataPlaneSetting,
}

/// A setting as the operator is given it.
#[derive(Debug)]
pub struct DataPlaneSetting {
    pub site: Site,
    pub json: String,
    pub brief: String,
    /// They wait until the version is known, because 1.0 never reads the setting.
    pub findings: Findings,
}

impl DataPlane {
    pub fn read(affinity: &Field, tolerations: &Field) -> Self {
        Self {
            affinity: affinity.if_set(|field| Decoded::read(field, &Affinity::SHAPE, Affinity::read)),
            tolerations: tolerations.if_set(|field| Decoded::read(field, &Toleration::LIST, Toleration::read_list)),
            storage_class: None,
        }
    }

    /// The settings in a ConfigMap, if it is the operator's.
    pub fn of_config_map(root: &Field, findings: &mut Findings) -> Option<Self> {
        let entry = root.get("data").get("config.yaml");
        let text = entry.text().filter(|text| is_operators(text))?;
        let Some(config) = parse_yaml(text) else {
            let message = "This entry is not valid YAML, so its data-plane settings are left out.";
            findings.add(Code::PartNotRead, &entry.site(), message);
            return None;
        };
        let [affinity, tolerations, class] =
            CONFIG_KEYS.map(|key| entry.narrowed(&format!("{key}:")).embed(&config).get(key));
        Some(Self { storage_class: class.located_text(), ..Self::read(&affinity, &tolerations) })
    }
}

impl<T: Default> Decoded<T> {
    /// `field` holds JSON text, or a value that stands for its JSON text.
    fn read(field: &Field, shape: &Shape, read: fn(&Field, Origin) -> T) -> Self {
        let json = field.text().map_or_else(|| json::to_string(&field.node), str::to_owned);
        let mut setting = Self {
            value: T::default(),
            written: DataPlaneSetting { site: field.site(), json, brief: String::new(), findings: Findings::default() },
        };
        match field.text() {
            None => setting.decode(field, shape, false, read),
            Some("") => {}
            Some(text) => match parse_json(text) {
                Ok(node) => setting.decode(&field.embed(&node), shape, true, read),
                Err(problem) => {
                    fail(field, &format!("This is not strict JSON. {problem}"), &mut setting.written.findings)
                }
            },
        }
        setting
    }

    fn decode(&mut self, field: &Field, shape: &Shape, is_text: bool, read: fn(&Field, Origin) -> T) {
        let findings = &mut self.written.findings;
        if let Some(node) = (Decoder { is_text, findings }).decode(field, shape)
            && findings.errors() == 0
        {
            let decoded = field.with_node(&node);
            self.written.brief = brief(&decoded);
            self.value = read(&decoded, Origin::DataPlane);
        }
    }
}

impl DataPlaneSetting {
    pub fn is_blank(&self) -> bool {
        matches!(self.json.trim(), "" | "null" | "{}" | "[]")
    }
}
