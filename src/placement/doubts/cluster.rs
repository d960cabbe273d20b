//! What the input shows of the cluster as a whole: that some of it is missing, or that it can grow.

use super::Case;
use crate::answer::{Direction, Topic};
use crate::base::source::Site;
use crate::base::words;
use crate::diagnostic::Code;
use crate::kube::node::Node;
use crate::kube::other_workload::OtherWorkload;
use crate::kube::workload::BoundPod;
use crate::placement::samples;
use crate::placement::workloads::Workloads;

const KARPENTER_LABEL: &str = "karpenter.sh/nodepool";

pub struct Signs {
    pub is_export: bool,
    /// Each could keep any new pod from running.
    risks: Vec<(Code, Site, String)>,
    autoscaler: Option<Site>,
    is_autopilot: bool,
}

impl Signs {
    pub fn new(workloads: &Workloads, nodes: &[&Node]) -> Self {
        let pods = workloads.store.all::<BoundPod>();
        let exported = nodes.iter().find(|node| !node.id.uid.is_empty() && node.size.is_some());
        let is_sample = |node: &&&Node| node.labels.get(samples::LABEL).is_some();
        let is_system =
            |own: &&BoundPod| ["kube-", "openshift-"].iter().any(|prefix| own.pod.id.namespace.starts_with(prefix));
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
            workloads.store.all::<OtherWorkload>().first().map(|OtherWorkload { id }| {
                (
                    Code::OtherWorkload,
                    id.site(),
                    format!("the {} {} may take room", words::code(&id.kind), words::name(&id.name)),
                )
            }),
        ];
        let by_label = nodes.iter().find(|node| node.labels.get(KARPENTER_LABEL).is_some()).map(|node| &node.id);
        let adds_nodes = |own: &&&BoundPod| own.is_on_autopilot || own.pod.id.name.contains("cluster-autoscaler");
        Self {
            is_export: exported.is_some(),
            risks: risks.into_iter().flatten().collect(),
            autoscaler: by_label.or(pods.iter().find(adds_nodes).map(|own| &own.pod.id)).map(|id| id.site()),
            is_autopilot: pods.iter().any(|own| own.is_on_autopilot),
        }
    }

    /// `waits` tells whether a replica finds no node, in any run.
    pub(super) fn add_doubts(&self, case: &mut Case, waits: bool) {
        let workload = &case.entry.workload;
        for (code, site, text) in &self.risks {
            case.add_risk(*code, site, text);
        }
        if let Some(site) = self.autoscaler.as_ref().filter(|_| !workload.is_daemon_set()) {
            let topics: &[Topic] = if waits { &[Topic::Fit, Topic::Update] } else { &[Topic::Update] };
            case.add(Code::NodeAutoscaler, Direction::Better, topics, site, "an autoscaler may add a node");
        }
        if let Some(site) = workload.template.unfit_for_autopilot.as_ref().filter(|_| self.is_autopilot) {
            case.add_risk(Code::Autopilot, site, "Agones may refuse it on GKE Autopilot");
        }
    }
}
