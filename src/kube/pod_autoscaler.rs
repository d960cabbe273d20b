//! What scales a workload. No metric is simulated, but the bounds of a horizontal autoscaler override `replicas`.

use std::sync::Arc;

use super::meta;
use crate::base::source::Identity;
use crate::diagnostic::Findings;
use crate::manifest::{Field, Keys, Prop, Shape, optional};

const TARGET: Shape = Shape::Partial(
    Keys::Open,
    &[
        optional("kind", &Shape::OneOf(&["Deployment", "StatefulSet", "ReplicaSet"])).about("The workload's kind."),
        optional("name", &Shape::Text).about("The workload's name."),
    ],
    "apiVersion",
);

const SCALE_TARGET: Prop = optional("scaleTargetRef", &TARGET).about("The workload that it scales.");

#[derive(Debug)]
pub struct ScaleTargetRef {
    namespace: String,
    kind: String,
    name: String,
}

impl ScaleTargetRef {
    fn read(field: &Field) -> Self {
        Self {
            namespace: field.owner.namespace.clone(),
            kind: field.get("kind").text().unwrap_or("Deployment").to_owned(),
            name: field.get("name").string(),
        }
    }

    /// Its namespace, kind and name.
    pub fn key(&self) -> [&str; 3] {
        [&self.namespace, &self.kind, &self.name]
    }
}

/// A HorizontalPodAutoscaler, or a ScaledObject, for which KEDA makes one.
#[derive(Debug)]
pub struct PodAutoscaler {
    pub id: Arc<Identity>,
    pub target: ScaleTargetRef,
    /// How far it may shrink the workload. While that is idle, KEDA can go below the minimum.
    pub fewest: usize,
    min_replicas: usize,
    pub max_replicas: usize,
}

impl PodAutoscaler {
    /// No shape of this file is checked.
    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Partial(
        Keys::Open,
        &[
            SCALE_TARGET,
            optional("minReplicas", &Shape::COUNT32).about("The fewest replicas that it keeps, 1 by default."),
            optional("maxReplicas", &Shape::COUNT32).about("The most replicas that it allows."),
        ],
        "metrics behavior",
    ))]);

    pub const SCALED_OBJECT: Shape = meta::object(&[meta::spec(&Shape::Partial(
        Keys::Open,
        &[
            SCALE_TARGET,
            optional("minReplicaCount", &Shape::COUNT32).about("The fewest replicas that it keeps, 0 by default."),
            optional("maxReplicaCount", &Shape::COUNT32).about("The most replicas that it allows, 100 by default."),
            optional("idleReplicaCount", &Shape::COUNT32).about("How many it keeps while no trigger is active."),
        ],
        "triggers",
    ))]);

    pub const PAUSED_AT: Prop = optional("autoscaling.keda.sh/paused-replicas", &Shape::Text)
        .about("The number at which KEDA holds the workload, whatever its bounds.");

    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        Self::between(root, ("minReplicas", 1), ("maxReplicas", usize::MAX), findings)
    }

    pub fn read_scaled_object(root: &Field, findings: &mut Findings) -> Self {
        let own = Self::between(root, ("minReplicaCount", 0), ("maxReplicaCount", 100), findings);
        if let Ok(held) = root.get("metadata").get("annotations").get(Self::PAUSED_AT.key).str().parse() {
            return Self { fewest: held, min_replicas: held, max_replicas: held, ..own };
        }
        let idle = root.get("spec").get("idleReplicaCount").count();
        Self { fewest: idle.map_or(own.fewest, |idle| idle.min(own.fewest)), ..own }
    }

    /// Each bound is a key of `spec`, and its default.
    fn between(root: &Field, min: (&str, usize), max: (&str, usize), findings: &mut Findings) -> Self {
        let spec = root.get("spec");
        let [min_replicas, max_replicas] = [min, max].map(|(key, default)| spec.get(key).count().unwrap_or(default));
        if min_replicas > max_replicas {
            findings.push(spec.get(max.0).must(&format!("be at least `{}`", min.0)));
        }
        let target = ScaleTargetRef::read(&spec.get(SCALE_TARGET.key));
        Self { id: root.owner.clone(), target, fewest: min_replicas, min_replicas, max_replicas }
    }

    /// What it makes of a workload's `replicas` before it has any metrics. Only KEDA lifts one from 0.
    pub fn bound(&self, replicas: usize) -> usize {
        let is_left_alone = replicas == 0 && self.id.kind != "ScaledObject";
        if is_left_alone { 0 } else { replicas.min(self.max_replicas).max(self.min_replicas) }
    }
}

/// A VerticalPodAutoscaler that sets the requests of new pods, and does not only recommend some.
#[derive(Debug)]
pub struct Resizer {
    pub id: Arc<Identity>,
    pub target: ScaleTargetRef,
}

impl Resizer {
    const MODES: Shape = Shape::OneOf(&["Off", "Initial", "Recreate", "InPlaceOrRecreate"]);
    const POLICY: Shape =
        Shape::Object(Keys::Open, &[optional("updateMode", &Self::MODES).about("With `\"Off\"`, it changes no pod.")]);

    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Partial(
        Keys::Open,
        &[
            optional("targetRef", &TARGET).about("The workload whose requests it sets."),
            optional("updatePolicy", &Self::POLICY).about("When it sets them."),
        ],
        "resourcePolicy recommenders",
    ))]);

    pub fn read(root: &Field) -> Option<Self> {
        let spec = root.get("spec");
        (spec.get("updatePolicy").get("updateMode").str() != "Off")
            .then(|| Self { id: root.owner.clone(), target: ScaleTargetRef::read(&spec.get("targetRef")) })
    }
}
