//! Where a scheduling rule was written. It travels with the rule through every merge, and nothing here acts on it.

use std::fmt;
use std::sync::Arc;

use crate::base::source::Site;
use crate::base::{Location, apply, reported};
use crate::manifest::Field;

/// The layer that a rule comes from.
#[apply(reported)]
#[derive(Copy, Eq, Default)]
pub enum Origin {
    /// A Cluster's own `spec`.
    Cluster,
    /// An item of its `componentSpecs`.
    Component,
    /// The operator's settings for all Clusters.
    DataPlane,
    /// A pod spec, as written.
    #[default]
    Workload,
    /// An item of a component's `instances`.
    InstanceTemplate,
}

impl Origin {
    /// Its name in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Component => "component",
            Self::DataPlane => "data plane",
            Self::Workload => "workload",
            Self::InstanceTemplate => "instance template",
        }
    }

    pub(crate) fn at(self, site: &Site) -> Provenance {
        Provenance { origin: self, site: Some(Arc::new(site.clone())) }
    }

    pub(crate) fn of(self, field: &Field) -> Provenance {
        Provenance { origin: self, site: Some(Arc::new(field.site())) }
    }
}

/// No part of a rule's value: it is not serialized, and two rules that differ only here are equal.
#[derive(Clone, Default)]
pub struct Provenance {
    pub origin: Origin,
    site: Option<Arc<Site>>,
}

impl Provenance {
    pub fn site(&self) -> Option<&Site> {
        self.site.as_deref()
    }

    pub fn locate(&self) -> Option<Location> {
        self.site().map(Site::locate)
    }
}

impl PartialEq for Provenance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.origin.label())
    }
}
