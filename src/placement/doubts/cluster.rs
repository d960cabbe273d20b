//! What the input shows of the cluster as a whole: that some of it is missing, or that it can grow.

use super::case::Case;
use crate::answer::Direction;
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::Code;
use crate::kube::live_pod::LivePod;
use crate::kube::node::Node;
use crate::kube::other_workload::OtherWorkload;
use crate::placement::samples;
use crate::store::Store;

const KARPENTER_LABEL: &str = "karpenter.sh/nodepool";

pub struct Signs {
    pub is_export: bool,
    pub has_sizeless_node: bool,
    /// Each could keep any new pod from running.
    risks: Vec<(Code, Site, String)>,
    autoscaler: Option<Site>,
}

impl Signs {
    pub fn new(store: &Store, nodes: &[&Node]) -> Self {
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
        let by_label = nodes.iter().find(|node| node.labels.get(KARPENTER_LABEL).is_some()).map(|node| &node.id);
        let adds_nodes = |own: &&&LivePod| own.is_on_autopilot || own.id().name.contains("cluster-autoscaler");
        Self {
            is_export: exported.is_some(),
            has_sizeless_node: nodes.iter().any(|node| node.size.is_none()),
            risks: risks.into_iter().flatten().collect(),
            autoscaler: by_label.or(pods.iter().find(adds_nodes).map(|own| own.id())).map(|id| id.site()),
        }
    }

    pub(super) fn add_doubts(&self, case: &mut Case) {
        for (code, site, text) in &self.risks {
            case.add_risk(*code, site, text);
        }
        let unscheduled = case.blocked_by(|blocker| blocker.stall().is_some());
        if let Some(site) =
            self.autoscaler.as_ref().filter(|_| !case.info.workload.is_daemon_set() && !unscheduled.is_empty())
        {
            case.add(Code::NodeAutoscaler, Direction::Better, unscheduled, site, "an autoscaler may add a node");
        }
    }
}
