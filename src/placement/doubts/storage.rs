//! What is not known of a workload's volumes: where they are, and whether they attach.

use itertools::Itertools;

use super::case::{Case, PLACEMENT};
use crate::answer::{Direction, Doubt, Topic};
use crate::base::words;
use crate::cluster::{Blocker, Cluster, Source, Status};
use crate::diagnostic::Code;
use crate::kube::node::Node;
use crate::kube::storage::{Claim, StorageClass};
use crate::placement::questions::Run;
use crate::scheduler::{Assumption, Cause, Obstacle};
use crate::store::Store;

pub struct Signs {
    has_zones: bool,
    has_exported_classes: bool,
}

impl Signs {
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
        if let Some(Cause::Obstacle(Obstacle::ClaimUnbound { name, missing_class: Some(_) })) = cause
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
        if let Some(template) = grown_template(case, cluster) {
            let text = "a claim template asks for more than the exported claims have, and may not change";
            case.add(Code::TemplateChanged, Direction::Worse, PLACEMENT, &template.site, text);
        }
        if let Some(claim) = claims.iter().find(|claim| claim.serves_one_node()) {
            of_disk(case, &claim.name);
        }
    }
}

/// A claim is often grown by hand, so only a manifest that asks for more than its claim has is a sign of a change.
fn grown_template<'a>(&Case { id, info, .. }: &Case<'_, 'a>, cluster: &Cluster) -> Option<&'a Claim> {
    let (own_pod, _) =
        cluster.pods_of(id).next().filter(|_| info.source == Source::Manifest && info.merge.is_none())?;
    let has_grown = |template: &&Claim| {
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
    let is_split = |status: &Status| status.races_for_disk || status.waits_for_disk();
    if !info.is_updated() && runs().any(|run| is_split(run.status(id))) {
        let text = format!("replicas on several nodes share the `ReadWriteOnce` claim {claim}");
        case.add(Code::SharedVolume, Direction::Worse, PLACEMENT, &site, text);
    } else if runs().filter_map(|run: &Run| run.update(id)).any(|ending| ending.status.races_for_disk) {
        let text = format!("a new pod gets the `ReadWriteOnce` claim {claim} only if it lands beside the old one");
        let doubt = Doubt::new(Code::SharedVolume, Direction::Either, &site, text).about(&[Topic::Update]);
        case.doubts.push(doubt.settled_by("Use `strategy: {type: Recreate}`."));
    }
}
