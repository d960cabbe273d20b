//! KubeBlocks: from a Cluster to the scheduling rules of each component's pods.
//!
//! A [`Version`] decides which of a component's settings win. The winner is expanded into pod rules, and the
//! operator's data-plane settings are added with [`merge_affinity`].

mod choice;
mod cluster;
mod data_plane;
mod legacy;
mod merge;
mod report;
pub(crate) mod schema;
mod traps;
mod version;
mod what_if;

pub(crate) use cluster::Cluster;
pub(crate) use data_plane::DataPlane;
pub use data_plane::{HELM_AFFINITY, HELM_TOLERATIONS};
pub use merge::merge_affinity;
pub use report::{Controls, Merge, Setting};
pub(crate) use traps::{Landing, check_landing};
pub use version::Version;
pub(crate) use what_if::WhatIf;

use crate::diagnostic::{Code, Findings};
use crate::kube::workload::Workload;
use choice::Choice;
use data_plane::Given;

/// The operator that all Clusters of the input are sent to.
pub(crate) struct Operator<'a> {
    version: Option<Version>,
    /// The data-plane affinity and tolerations, as far as they are set.
    given: [Option<&'a Given>; 2],
}

impl<'a> Operator<'a> {
    /// Each of the Scenario's data-plane settings wins over a ConfigMap's.
    pub fn new(what_if: &'a WhatIf, config_maps: &[&'a DataPlane]) -> Self {
        let layers = || [&what_if.data_plane].into_iter().chain(config_maps.iter().rev().copied());
        Self { version: what_if.version, given: [0, 1].map(|at| layers().find_map(|layer| layer.0[at].as_ref())) }
    }

    fn version_for(&self, cluster: &Cluster) -> Version {
        self.version.unwrap_or(cluster.guess.0)
    }

    /// Reports on the data-plane settings, which only some versions read.
    pub fn check(&self, what_if: &WhatIf, clusters: &[&Cluster], findings: &mut Findings) {
        if let (Some(site), []) = (&what_if.site, clusters) {
            findings.add(Code::UnusedWhatIf, site, "The input has no KubeBlocks Cluster.");
        }
        let is_read = match clusters {
            [] => self.version.is_none_or(Version::has_legacy),
            _ => clusters.iter().any(|cluster| self.version_for(cluster).has_legacy()),
        };
        for given in self.given.iter().flatten() {
            if is_read {
                findings.extend(&given.findings);
            } else if !given.is_blank() {
                let message = "KubeBlocks 1.0.2 and later never read this setting, so no pod gets it.";
                findings.add(Code::DataPlaneRemoved, &given.site, message);
            }
        }
    }

    /// How many components get pods: none if the CRD refuses the Cluster.
    pub fn admit(&self, cluster: &Cluster, findings: &mut Findings) -> usize {
        let version = self.version_for(cluster);
        let verdict = &cluster.verdicts[version as usize];
        findings.extend(&verdict.findings);
        if verdict.is_refused {
            return 0;
        }
        traps::check_cluster(cluster, version, findings);
        cluster.components.len()
    }

    /// The pods of one component, and how their rules came about.
    pub fn expand(&self, cluster: &Cluster, index: usize, findings: &mut Findings) -> (Workload, Merge) {
        let choice = Choice::new(cluster, &cluster.components[index], self.version_for(cluster));
        let mut workload = choice.workload();
        if choice.version.has_legacy() {
            let rules = &mut workload.pod.rules;
            for given in self.given.iter().flatten() {
                traps::check_widening(&rules.affinity, given, findings);
                rules.affinity = merge_affinity(std::mem::take(&mut rules.affinity), &given.affinity);
                rules.tolerations.extend_from_slice(&given.tolerations);
            }
        }
        traps::check_choice(&choice, findings);
        (workload, Merge::new(&choice, self))
    }
}
