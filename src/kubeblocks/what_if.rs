//! What a Scenario says about the operator.

use super::data_plane::DataPlane;
use super::version::Version;
use crate::base::source::Site;
use crate::kube::{Affinity, Toleration};
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const VERSION: Prop = optional("version", &Shape::Release(&Version::NAMES))
    .about("The line of releases to follow. Without it, one is guessed for each Cluster.");
const AFFINITY: Prop =
    optional("dataPlaneAffinity", &Shape::OrJson(&Affinity::SHAPE)).about("The affinity that it adds to every pod.");
const TOLERATIONS: Prop = optional("dataPlaneTolerations", &Shape::OrJson(&Toleration::LIST))
    .about("The tolerations that it adds to every pod.");

#[derive(Debug, Default)]
pub struct WhatIf {
    pub site: Option<Site>,
    pub version: Option<Version>,
    pub data_plane: DataPlane,
}

impl WhatIf {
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
