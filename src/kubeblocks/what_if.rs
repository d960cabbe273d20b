//! What a Scenario says about the operator.

use super::data_plane::DataPlane;
use super::version::Version;
use crate::answer::Change;
use crate::base::source::Site;
use crate::kube::{Affinity, Toleration};
use crate::manifest::{Field, Keys, Prop, Shape, YamlNode, emit, optional, parse_json, parse_yaml};

const VERSION: Prop = optional("version", &Shape::Release(&Version::NAMES))
    .about("The line of releases to follow. Without it, one is guessed for each Cluster.");
const AFFINITY: Prop =
    optional("dataPlaneAffinity", &Shape::OrJson(&Affinity::SHAPE)).about("The affinity that it adds to every pod.");
const TOLERATIONS: Prop = optional("dataPlaneTolerations", &Shape::OrJson(&Toleration::LIST))
    .about("The tolerations that it adds to every pod.");

#[derive(Debug, Default)]
pub struct KubeBlocksWhatIf {
    pub site: Option<Site>,
    pub version: Option<Version>,
    pub data_plane: DataPlane,
}

/// The what-if for a data-plane setting that was typed as YAML or as JSON, or why it is neither. No text removes it.
pub fn data_plane_what_if(key: &str, typed: &str) -> Result<Change, String> {
    let path = [KubeBlocksWhatIf::FIELD.key, key];
    match typed.trim() {
        "" => Ok(Change::remove(&path)),
        // The operator's own decoder has traps, so JSON reaches it as it was typed.
        json if parse_json(json).is_ok() => Ok(Change::set(&path, json)),
        _ => match parse_yaml(typed).filter(YamlNode::is_collection) {
            Some(value) => Ok(Change::set(&path, &value)),
            None => Err("Enter a map or a list, as YAML or as JSON.".to_owned()),
        },
    }
}

/// A setting's JSON text as YAML. One that does not read stays as it is.
pub fn data_plane_text(json: &str) -> String {
    match parse_json(json) {
        Ok(node) if node.entries().len() + node.items().len() > 0 => emit::block(&node, ""),
        _ => json.to_owned(),
    }
}

impl KubeBlocksWhatIf {
    pub const FIELD: Prop = optional("kubeblocks", &Shape::Object(Keys::Closed, &[VERSION, AFFINITY, TOLERATIONS]))
        .about("The KubeBlocks operator.");

    pub fn read(spec: &Field) -> Self {
        let field = spec.get(Self::FIELD.key);
        let [version, affinity, tolerations] = [VERSION, AFFINITY, TOLERATIONS].map(|prop| field.get(prop.key));
        Self {
            site: field.if_set(Field::site),
            version: Version::ALL.iter().copied().find(|known| version.is_release(known.as_str())),
            data_plane: DataPlane::read(&affinity, &tolerations),
        }
    }
}
