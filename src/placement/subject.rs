//! The workload, or the component of a Cluster, that a control is about.

use super::what_if::PlacementWhatIf;
use crate::answer::Target;
use crate::kube::workload::Workload;
use crate::kube::written_rules::WrittenRules;
use crate::kubeblocks::{ComponentChoice, ComponentOrShard, KubeBlocksCluster, Operator, Version};
use crate::limits;
use crate::store::Store;

pub enum WorkloadSubject<'a> {
    Workload(&'a Workload),
    Component { cluster: &'a KubeBlocksCluster, member: ComponentOrShard<'a>, version: Version },
}

impl<'a> WorkloadSubject<'a> {
    /// None if it is gone.
    pub fn find(
        target: &Target,
        component: Option<&str>,
        store: &'a Store,
        what_if: &'a PlacementWhatIf,
    ) -> Option<Self> {
        let Some(component) = component else {
            return store.all::<Workload>().into_iter().rfind(|workload| target.is(workload.id())).map(Self::Workload);
        };
        let cluster = store.all::<KubeBlocksCluster>().into_iter().rfind(|cluster| target.is(&cluster.id))?;
        let operator = Operator::new(&what_if.kubeblocks, store);
        let member = operator.members(cluster).take(limits::MERGED_RULES).find(|member| member.name == component)?;
        Some(Self::Component { cluster, member, version: operator.version_for(cluster) })
    }

    pub fn choice(&self) -> Option<ComponentChoice<'_>> {
        match self {
            Self::Workload(_) => None,
            Self::Component { cluster, member, version } => Some(ComponentChoice::new(cluster, member, *version)),
        }
    }

    pub fn written_rules(&self) -> Option<WrittenRules> {
        match self {
            Self::Workload(workload) => Some(WrittenRules::of(workload, |key| key.starts_with("agones.dev/"))),
            Self::Component { .. } => self.choice()?.written_rules(),
        }
    }
}
