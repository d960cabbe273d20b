//! What is not known of a workload's volumes: where they are, and whether they attach.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Case, PLACEMENT};
use crate::answer::{Direction, Doubt, Run, Topic};
use crate::base::source::{Located, Site};
use crate::base::words;
use crate::diagnostic::Code;
use crate::kube::csi_node::CsiNode;
use crate::kube::storage::{Claim, StorageClass};
use crate::placement::group::Group;
use crate::placement::placing::Placed;
use crate::placement::workloads::Workloads;
use crate::scheduler::{Assumption, Binding, ClaimInfo, Snapshot};

pub struct Limits {
    /// The nodes that have more claims in use than some driver takes, each with its CSINode.
    overfull: FxHashMap<usize, Site>,
    /// The manifests of claims that differ from the exported ones, by namespace and name.
    changed_claims: FxHashMap<[String; 2], Site>,
    has_zones: bool,
    has_exported_classes: bool,
}

impl Limits {
    pub fn new(workloads: &Workloads, Placed { snapshot, groups, .. }: &Placed, run: &mut Run) -> Self {
        let store = workloads.store;
        let csi_nodes = store.all::<CsiNode>();
        run.uses(csi_nodes.iter().map(|own| &*own.id));
        let mut claims = vec![0; snapshot.nodes.len()];
        if !csi_nodes.is_empty() {
            let running = workloads
                .running
                .iter()
                .map(|own| (snapshot.position(&own.bound.node), own.bound.pod.needs.claims.len()));
            let new = groups.iter().flat_map(|(_, group)| &group.replicas).map(|pods| snapshot.pod(pods.new));
            for (node, count) in running.chain(new.map(|pod| (pod.node, pod.claims.len()))) {
                if let Some(node) = node {
                    claims[node] += count;
                }
            }
        }
        let overfull = |own: &&CsiNode| {
            let node = snapshot.position(&own.id.name)?;
            (claims[node] > own.attach_limit?).then(|| (node, own.id.site()))
        };
        let changed = |claim: &Claim| {
            let id = &claim.site.owner;
            let is_changed = store.live::<Claim>(id)?.wanted.size != claim.wanted.size;
            is_changed.then(|| ([id.namespace.clone(), claim.name.clone()], id.site()))
        };
        Self {
            overfull: csi_nodes.iter().filter_map(overfull).collect(),
            changed_claims: store.all::<Claim>().into_iter().filter_map(changed).collect(),
            has_exported_classes: store.all::<StorageClass>().iter().any(|class| !class.id.uid.is_empty()),
            has_zones: !snapshot.nodes.iter().filter_map(|node| node.zone()).all_equal(),
        }
    }

    pub(super) fn add_doubts(&self, case: &mut Case, is_export: bool) {
        let Case { entry, group, snapshot, .. } = *case;
        let claims = snapshot.claims_of(group.first()).collect_vec();
        if claims.is_empty() {
            return;
        }
        let assumed = |wanted: &[Assumption]| {
            claims.iter().find(|claim| claim.assumption.is_some_and(|own| wanted.contains(&own)))
        };
        if let Some(claim) =
            assumed(&[Assumption::NoClaims, Assumption::NoVolume]).filter(|_| is_export || group.own_count() > 0)
        {
            let text = format!("the volume of the claim {} is not in the export", words::code(&claim.name));
            case.add_risk(Code::VolumeAssumed, &case.site(), text);
        }
        if let Some(claim) = claims.iter().filter_map(|info| info.claim).find(|claim| claim.is_provisioning) {
            let text = format!("the volume of the claim {} is still being made", words::code(&claim.name));
            case.add_risk(Code::VolumeAssumed, &claim.site, text);
        }
        let lacks_class = |info: &&&ClaimInfo| matches!(info.binding, Binding::Immediate { missing_class: Some(_) });
        if let Some(claim) = claims.iter().find(lacks_class).filter(|_| !self.has_exported_classes) {
            let text = format!("the cluster may have a StorageClass for the claim {}", words::code(&claim.name));
            let doubt = Doubt::new(Code::ClassNotPasted, Direction::Better, &case.site(), text).about(PLACEMENT);
            case.doubts.push(doubt.settled_by("Paste `kubectl get storageclasses -o yaml`."));
        }
        if assumed(&[Assumption::ImmediateWaits]).is_some() && self.has_zones {
            let text = "its StorageClass picks each volume's zone blindly";
            let doubt = Doubt::new(Code::VolumeAssumed, Direction::Worse, &case.site(), text).about(case.new_pods);
            case.doubts.push(doubt.settled_by("Give the StorageClass `volumeBindingMode: WaitForFirstConsumer`."));
        }
        let mut new_hosts = group.replicas.iter().filter_map(|pods| snapshot.pod(pods.new).node);
        if let Some(site) = new_hosts.find_map(|node| self.overfull.get(&node)) {
            let text = format!("{} may take no more volumes", words::name(&site.owner.name));
            case.add_risk(Code::AttachLimit, site, text);
        }
        let namespace = &entry.workload.id().namespace;
        if let Some(site) =
            claims.iter().find_map(|claim| self.changed_claims.get(&[namespace.clone(), claim.name.clone()]))
        {
            case.add(
                Code::TemplateChanged,
                Direction::Worse,
                PLACEMENT,
                site,
                "the size of its claim differs from the exported one",
            );
        }
        if let Some(template) = grown_template(case) {
            let text = "a claim template asks for more than the exported claims have";
            case.add(Code::TemplateChanged, Direction::Worse, PLACEMENT, &template.site, text);
        }
        if let Some(claim) = shares_volume(group, snapshot) {
            let text =
                format!("replicas on several nodes share the `ReadWriteOnce` claim {}", words::code(&claim.value));
            case.add(Code::SharedVolume, Direction::Worse, PLACEMENT, &claim.site, text);
        } else if let Some(claim) = contested_volume(case) {
            let text = format!(
                "a new pod may wait for the `ReadWriteOnce` claim {} that an old one holds",
                words::code(&claim.value)
            );
            let doubt = Doubt::new(Code::SharedVolume, Direction::Worse, &claim.site, text).about(&[Topic::Update]);
            case.doubts.push(doubt.settled_by("Use `strategy: {type: Recreate}`."));
        }
    }
}

/// A claim is often grown by hand, so only a manifest that asks for more than its claim has is a sign of a change.
fn grown_template<'c>(&Case { entry, group, snapshot, .. }: &Case<'c, '_>) -> Option<&'c Claim> {
    let own_pod = group.replicas.iter().find_map(|pods| pods.own).filter(|_| entry.workload.id().uid.is_empty())?;
    let has_grown = |template: &&Claim| {
        let mut claims = snapshot.claims_of(own_pod).filter_map(|info| info.claim);
        let prefix = format!("{}-{}-", template.name, entry.workload.id().name);
        claims.any(|claim| claim.name.starts_with(&prefix) && claim.wanted.size < template.wanted.size)
    };
    entry.claim_templates(0).iter().find(has_grown)
}

/// The `ReadWriteOnce` claim that new replicas on several nodes use.
pub fn shares_volume<'a>(group: &Group, snapshot: &Snapshot<'a>) -> Option<&'a Located<String>> {
    let is_spread = group.new_hosts().next().is_some() && !group.hosts.iter().flatten().all_equal();
    snapshot.claim_for_one_node(group.further).filter(|_| is_spread)
}

/// In a rolling update the scheduler puts a new pod on any node, where it waits for a volume that an old pod holds.
fn contested_volume<'a>(Case { entry, group, snapshot, .. }: &Case<'_, 'a>) -> Option<&'a Located<String>> {
    let pace = entry.workload.strategy.as_ref()?.rolling?.pace(group.wanted);
    snapshot.claim_for_one_node(group.further).filter(|_| pace.unavailable < group.wanted && snapshot.nodes.len() > 1)
}
