//! What is not known of a workload's volumes: where they are, and whether they attach.

use itertools::Itertools;

use super::case::{Case, PLACEMENT};
use crate::answer::{Direction, Doubt, Topic};
use crate::base::words;
use crate::cluster::{Blocker, Cluster, WorkloadSource, WorkloadStatus};
use crate::diagnostic::Code;
use crate::kube::node::Node;
use crate::kube::storage::{StorageClass, Volume, VolumeClaim};
use crate::kube::storage_driver::OwnVolume;
use crate::placement::questions::PlacementRun;
use crate::scheduler::{Assumption, Cause, ClaimKey, NodeStanding, PendingCause};
use crate::store::Store;

/// Each is compared with every node.
const COMPARED_VOLUMES: usize = 100;

pub struct StorageSigns {
    has_zones: bool,
    has_exported_classes: bool,
}

impl StorageSigns {
    pub fn new(store: &Store, nodes: &[&Node]) -> Self {
        Self {
            has_exported_classes: store.all::<StorageClass>().iter().any(|class| !store.uid(&class.id).is_empty()),
            has_zones: !nodes.iter().filter_map(|node| node.zone()).all_equal(),
        }
    }

    pub(super) fn add_doubts(&self, case: &mut Case, cluster: &Cluster, is_export: bool) {
        let Case { id, info, answers, .. } = *case;
        let claims =
            answers.first_replicas[id].claims.iter().map(|&key| cluster.snapshot.claims.get(key)).collect_vec();
        self.of_ephemeral_volumes(case, cluster);
        if claims.is_empty() {
            return;
        }
        // The first replica stands for the new pods, and the first Pod for those that are made again.
        let of_running = cluster.pods_of(id).take(1).flat_map(|(key, _)| cluster.snapshot.claims_of(key));
        let assumed = |wanted: &[Assumption]| {
            let mut all = claims.iter().copied().chain(of_running.clone());
            all.find(|claim| claim.assumption.is_some_and(|own| wanted.contains(&own)))
        };
        if let Some(claim) =
            assumed(&[Assumption::NoClaims, Assumption::NoVolume]).filter(|_| is_export || !info.own_pods.is_empty())
        {
            let text = format!("the volume of the claim {} is not in the export", words::code(&claim.name));
            case.add_risk(Code::VolumeAssumed, &case.site(), text);
        }
        let cause = answers.shown().blocker(id).and_then(Blocker::stall).map(|stall| &stall.cause);
        if let Some(Cause::Obstacle(PendingCause::ClaimUnbound { name, missing_class: Some(_) })) = cause
            && !self.has_exported_classes
        {
            let text = format!("the cluster may have a StorageClass for the claim {}", words::code(name));
            let doubt = Doubt::new(Code::ClassNotPasted, Direction::Better, &case.site(), text).about(PLACEMENT);
            case.doubts.push(doubt.settled_by("Paste `kubectl get storageclasses -o yaml`."));
        }
        let makes_claims = answers.shown().before_loss(id).replicas > info.own_pods.len();
        if assumed(&[Assumption::ImmediateWaits]).is_some() && self.has_zones && makes_claims {
            let text = "its StorageClass picks each volume's zone blindly";
            let doubt = Doubt::new(Code::VolumeAssumed, Direction::Worse, &case.site(), text).about(case.new_pods);
            case.doubts.push(doubt.settled_by("Give the StorageClass `volumeBindingMode: WaitForFirstConsumer`."));
        }
        if makes_claims {
            of_free_volumes(case, cluster);
        }
        if let Some(template) = grown_template(case, cluster) {
            let text = "a claim template asks for more than the exported claims have, and may not change";
            case.add(Code::TemplateChanged, Direction::Worse, PLACEMENT, &template.site, text);
        }
        if let Some(claim) = claims.iter().find(|claim| claim.serves_one_node()) {
            of_disk(case, &claim.name);
        }
    }

    /// They are taken to suit any node, which is so only if their class makes each for its pod.
    fn of_ephemeral_volumes(&self, case: &mut Case, cluster: &Cluster) {
        let template = &case.info.workload.template;
        let Some(site) = &template.ephemeral_volume else { return };
        let is_unsure = |volume: &OwnVolume| match volume {
            OwnVolume::Inline(_) => false,
            OwnVolume::Ephemeral(name) => match cluster.indexes.storage.class_named(name.as_deref()) {
                Some(class) => !class.provisions_anywhere() || (self.has_zones && !class.waits_for_first_consumer),
                None => self.has_exported_classes,
            },
        };
        if template.pod.needs.own_volumes.iter().any(is_unsure) {
            let text = "no StorageClass is sure to make its ephemeral volume where its pod lands";
            let doubt = Doubt::new(Code::VolumeAssumed, Direction::Worse, site, text).about(case.new_pods);
            case.doubts.push(doubt.settled_by("Name a StorageClass with a provisioner and `WaitForFirstConsumer`."));
        }
    }
}

/// A claim that binds at once takes any of the equal free volumes, without regard to its pod. The model gives it one that
/// suits. That is no luck where the replicas take them all, or where all are on nodes that the only pod can use.
fn of_free_volumes(case: &mut Case, cluster: &Cluster) {
    let Case { id, answers, .. } = *case;
    let (first, status) = (&answers.first_replicas[id], answers.shown().before_loss(id));
    let nodes_of = |volume: &Volume| {
        answers.nodes.iter().positions(|node| volume.reaches(node) && volume.is_in_zone_of(node)).collect_vec()
    };
    let is_usable =
        |nodes: &Vec<usize>| nodes.iter().any(|&node| first.standings.get(node) > Some(&NodeStanding::Refused));
    let new_pods = status.replicas - status.kept;
    let is_luck = |&&key: &&ClaimKey| {
        let equals = cluster.snapshot.claims.equals(&first.claims, key);
        let takers = if case.info.workload.template.claim_templates.is_empty() { 1 } else { new_pods };
        let mut reaches = equals.iter().take(COMPARED_VOLUMES).map(|volume| nodes_of(volume));
        equals.len() > takers
            && !reaches.clone().all_equal()
            && (new_pods > 1 || !reaches.all(|nodes| is_usable(&nodes)))
    };
    if let Some(&key) = first.claims.iter().find(is_luck) {
        let text = format!(
            "the claim {} may get a free volume where its pod cannot run",
            words::code(&cluster.snapshot.claims.get(key).name)
        );
        let doubt = Doubt::new(Code::VolumeAssumed, Direction::Worse, &case.site(), text).about(case.new_pods);
        case.doubts.push(doubt.settled_by("Give it a StorageClass with `volumeBindingMode: WaitForFirstConsumer`."));
    }
}

/// A claim is often grown by hand, so only a manifest that asks for more than its claim has is a sign of a change.
fn grown_template<'a>(&Case { id, info, .. }: &Case<'_, 'a>, cluster: &Cluster) -> Option<&'a VolumeClaim> {
    let (own_pod, _) =
        cluster.pods_of(id).next().filter(|_| info.source == WorkloadSource::Manifest && info.merge.is_none())?;
    let has_grown = |template: &&VolumeClaim| {
        let name = template.name_for(&cluster.snapshot.pod(own_pod).pod.id.name);
        let mut claims = cluster.snapshot.claims_of(own_pod).filter_map(|own| own.claim);
        claims.any(|claim| claim.name == name && claim.wanted.size < template.wanted.size)
    };
    info.workload.template.claim_templates.iter().find(has_grown)
}

/// The scheduler does not keep the pods of a `ReadWriteOnce` claim on one node.
fn of_disk(case: &mut Case, claim: &str) {
    let Case { id, info, answers, .. } = *case;
    let (claim, runs) = (words::code(claim), || answers.runs.iter());
    let site = info.plain_pod().needs.claims.first().map_or_else(|| case.site(), |own| own.site.clone());
    let is_split = |status: &WorkloadStatus| status.races_for_disk || status.waits_for_disk();
    if !info.is_updated() && runs().any(|run| is_split(run.status(id))) {
        let text = format!("replicas on several nodes share the `ReadWriteOnce` claim {claim}");
        case.add(Code::SharedVolume, Direction::Worse, PLACEMENT, &site, text);
    } else if runs().filter_map(|run: &PlacementRun| run.update(id)).any(|ending| ending.status.races_for_disk) {
        let text = format!("a new pod gets the `ReadWriteOnce` claim {claim} only if it lands beside the old one");
        let doubt = Doubt::new(Code::SharedVolume, Direction::Either, &site, text).about(&[Topic::Update]);
        case.doubts.push(doubt.settled_by("Use `strategy: {type: Recreate}`."));
    }
}
