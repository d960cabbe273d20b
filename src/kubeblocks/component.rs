//! An item of `componentSpecs`, or the `template` of a sharding.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::level::SchedulingFields;
use super::ordinals::{ORDINALS, OrdinalRanges};
use super::schema::replicas;
use crate::base::OrderBy;
use crate::base::source::Located;
use crate::kube::pod::{Needs, PodRules};
use crate::kube::resources::Requirements;
use crate::kube::storage::VolumeClaim;
use crate::kube::{Labels, Origin};
use crate::limits;
use crate::manifest::Field;

#[derive(Debug)]
pub struct Component {
    /// For a sharding's template, the sharding's.
    pub name: String,
    pub sharding: Option<Sharding>,
    /// Its `componentDef` and its `componentDefRef`.
    pub definition: Option<String>,
    pub definition_ref: Option<String>,
    pub replicas: Located<usize>,
    pub is_stopped: bool,
    /// The claims among its `volumes`.
    pub claims: Vec<Located<String>>,
    pub pods: PodSettings,
    pub level: SchedulingFields,
    /// By name.
    pub instances: Vec<Instances>,
    pub offline_instances: Arc<FxHashSet<String>>,
}

#[derive(Debug)]
pub struct Sharding {
    pub shards: usize,
    /// KubeBlocks does not use it.
    pub template_name: String,
}

/// What a component and an instance template both have.
#[derive(Debug)]
pub struct PodSettings {
    pub labels: Labels,
    pub resources: Requirements,
    pub claim_templates: Vec<VolumeClaim>,
}

/// An item of `instances`.
#[derive(Debug)]
pub struct Instances {
    pub name: String,
    pub replicas: usize,
    pub pods: PodSettings,
    pub policy: Option<PodRules>,
    pub ordinals: Option<OrdinalRanges>,
}

impl Component {
    pub fn read(item: &Field) -> Self {
        let mut instances = item.get("instances").list(Instances::read);
        instances.order_by(|a, b| a.name.cmp(&b.name));
        Self {
            name: item.get("name").string(),
            sharding: None,
            definition: item.get("componentDef").if_set(Field::string),
            definition_ref: item.get("componentDefRef").if_set(Field::string),
            replicas: item.get("replicas").locate(replicas(item)),
            is_stopped: item.get("stop").is_true(),
            claims: Needs::read(item).claims,
            pods: PodSettings::read(item),
            level: SchedulingFields::read(item, Origin::Component),
            instances,
            offline_instances: Arc::new(item.get("offlineInstances").strings().into_iter().collect()),
        }
    }

    pub fn read_sharding(item: &Field) -> Self {
        let template = Self::read(&item.get("template"));
        let sharding =
            Sharding { shards: item.get("shards").count().unwrap_or(0), template_name: template.name.clone() };
        Self { name: item.get("name").string(), sharding: Some(sharding), ..template }
    }
}

impl PodSettings {
    /// How many values a copy counts as towards a limit.
    pub fn size(&self) -> usize {
        self.labels.size()
            + self.resources.requests.len()
            + self.resources.limits.len()
            + 4 * self.claim_templates.len()
    }

    fn read(item: &Field) -> Self {
        Self {
            labels: item.get("labels").string_map(),
            resources: Requirements::read(&item.get("resources")),
            claim_templates: item
                .get("volumeClaimTemplates")
                .list(|claim| VolumeClaim::read(claim, &claim.get("name"))),
        }
    }
}

impl Instances {
    /// How many values a copy counts as towards a limit.
    pub fn size(&self) -> usize {
        let ordinals = self.ordinals.as_ref().map_or(0, |own| own.ranges() + self.replicas.min(limits::REPLICAS));
        self.pods.size() + self.policy.as_ref().map_or(0, PodRules::size) + ordinals
    }

    fn read(item: &Field) -> Self {
        Self {
            name: item.get("name").string(),
            replicas: replicas(item),
            pods: PodSettings::read(item),
            policy: item.get("schedulingPolicy").if_set(|policy| PodRules::read(policy, Origin::InstanceTemplate)),
            ordinals: OrdinalRanges::read(&item.get(ORDINALS.key)),
        }
    }
}
