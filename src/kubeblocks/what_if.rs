//! What a Scenario says about the operator.

use super::{DataPlane, Version};
use crate::base::source::Site;
use crate::diagnostic::Code;
use crate::manifest::{Field, Keys, Shape, optional};

#[derive(Clone, Debug, Default)]
pub struct WhatIf {
    pub site: Option<Site>,
    pub version: Option<Version>,
    pub data_plane: DataPlane,
}

impl WhatIf {
    pub const SHAPE: Shape = Shape::Partial(
        Keys::Closed,
        &[optional(
            "version",
            &Shape::Custom(|field, findings| {
                if version(field).is_none() {
                    findings.push(field.not_one_of(Code::InvalidValue, &Version::NAMES));
                }
            }),
        )],
        "dataPlaneAffinity dataPlaneTolerations",
    );

    pub fn read(field: &Field) -> Self {
        Self {
            site: field.if_set(Field::site),
            version: version(&field.get("version")),
            data_plane: DataPlane::read([field.get("dataPlaneAffinity"), field.get("dataPlaneTolerations")]),
        }
    }
}

/// Unquoted, a version is a number.
fn version(field: &Field) -> Option<Version> {
    let is_meant =
        |(version, number): &(&Version, f64)| field.str() == version.as_str() || field.number() == Some(*number);
    Version::ALL.iter().zip([0.7, 0.9, 1.0]).find(is_meant).map(|(&version, _)| version)
}
