//! What the input shows of the cluster as a whole: that some of it is missing, or that it can grow.

use super::case::Case;
use crate::answer::{Direction, Doubt};
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::Code;
use crate::kube::live_pod::LivePod;
use crate::kube::node::Node;
use crate::kube::node_autoscaler::{DELETION_TAINTS, KARPENTER_LABEL, NodeAutoscaler};
use crate::kube::other_workload::OtherWorkload;
use crate::placement::samples;
use crate::placement::what_if::PlacementWhatIf;
use crate::store::Store;

pub struct ClusterSigns {
    pub is_export: bool,
    pub has_sizeless_node: bool,
    /// Each could keep any new pod from running.
    risks: Vec<(Code, Site, String)>,
    /// What shows an autoscaler that no pool describes.
    autoscaler: Option<Site>,
}

impl ClusterSigns {
    pub fn new(store: &Store, nodes: &[&Node], what_if: &PlacementWhatIf) -> Self {
        let mut pods = store.all::<LivePod>();
        pods.retain(|live| live.node.is_some());
        let exported = nodes.iter().find(|node| !store.uid(&node.id).is_empty() && node.size.is_some());
        let is_sample = |node: &&&Node| node.labels.get(samples::LABEL).is_some();
        let is_system =
            |own: &&LivePod| ["kube-", "openshift-"].iter().any(|prefix| own.id().namespace.starts_with(prefix));
        let missing_pods = match exported {
            Some(node) if pods.is_empty() => Some((node, "the Nodes are exported without their Pods")),
            Some(node) if node.has_kubelet && !pods.iter().any(is_system) => {
                Some((node, "the export lacks the Pods of `kube-system`, and maybe of other namespaces"))
            }
            _ => None,
        };
        let sample = nodes.iter().find(is_sample).filter(|_| !nodes.iter().all(|node| is_sample(&node)));
        let risks = [
            missing_pods.map(|(node, text)| (Code::PodsNotExported, node.id.site(), text.to_owned())),
            sample.map(|node| (Code::SampleNodesLeft, node.id.site(), "sample Nodes stand beside your own".to_owned())),
            store.all::<OtherWorkload>().first().map(|OtherWorkload { id }| {
                (
                    Code::OtherWorkload,
                    id.site(),
                    format!("the {} {} may take room", words::code(&id.kind), words::name(&id.name)),
                )
            }),
        ];
        let is_autoscaled = |node: &&&Node| {
            node.labels.contains_key(KARPENTER_LABEL)
                || node.taints.iter().any(|own| DELETION_TAINTS.contains(&&*own.key))
        };
        let by_object = store.all::<NodeAutoscaler>().first().map(|own| &own.id);
        let shown = by_object.or(nodes.iter().find(is_autoscaled).map(|node| &node.id));
        let adds_nodes = |own: &&&LivePod| own.is_on_autopilot || own.id().name.contains("cluster-autoscaler");
        Self {
            is_export: exported.is_some(),
            has_sizeless_node: nodes.iter().any(|node| node.size.is_none()),
            risks: risks.into_iter().flatten().collect(),
            autoscaler: shown
                .or(pods.iter().find(adds_nodes).map(|own| own.id()))
                .filter(|_| what_if.nodes.pools.is_empty())
                .map(|id| id.site()),
        }
    }

    /// Those that no answer about this cluster escapes.
    pub fn risks(&self) -> impl Iterator<Item = Doubt> {
        self.risks.iter().map(|(code, site, text)| Doubt::new(*code, Direction::Worse, site, text))
    }

    /// For an answer in which a pod waits for room.
    pub fn autoscaler(&self) -> Option<Doubt> {
        Some(Doubt::new(
            Code::NodeAutoscaler,
            Direction::Better,
            self.autoscaler.as_ref()?,
            "an autoscaler may add a node",
        ))
    }

    pub(super) fn add_doubts(&self, case: &mut Case) {
        let new_pods = case.new_pods;
        case.doubts.extend(self.risks().map(|doubt| doubt.about(new_pods)));
        let unscheduled = case.blocked_by(|blocker| blocker.stall().is_some());
        if !case.info.workload.is_daemon_set() && !unscheduled.is_empty() {
            case.doubts.extend(self.autoscaler().map(|doubt| doubt.about(unscheduled)));
        }
    }
}
