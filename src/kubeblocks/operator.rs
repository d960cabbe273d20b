//! The operator that all Clusters of the input are sent to.

use super::choice::ComponentChoice;
use super::cluster::KubeBlocksCluster;
use super::component::{Component, Instances};
use super::data_plane::{DataPlane, DataPlaneSetting, Decoded};
use super::merge::merge_affinity;
use super::report::{Merge, Setting};
use super::shards::{ComponentOrShard, ShardNames};
use super::traps;
use super::version::Version;
use super::what_if::KubeBlocksWhatIf;
use crate::base::source::{Identity, Located};
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::PodRules;
use crate::kube::workload::Workload;
use crate::kube::{Affinity, Origin, Toleration};
use crate::store::Store;

pub struct Operator<'a> {
    /// Without it, one is guessed for each Cluster.
    pub version: Option<Version>,
    affinity: Option<&'a Decoded<Affinity>>,
    tolerations: Option<&'a Decoded<Vec<Toleration>>>,
    storage_class: Option<&'a Located<String>>,
    shard_names: ShardNames<'a>,
}

impl<'a> Operator<'a> {
    /// Each of the Scenario's data-plane settings wins over a ConfigMap's.
    pub fn new(what_if: &'a KubeBlocksWhatIf, store: &'a Store) -> Self {
        let mut layers = store.all::<DataPlane>();
        layers.push(&what_if.data_plane);
        let has_shards = store.all::<KubeBlocksCluster>().iter().any(|cluster| cluster.shardings_site.is_some());
        Self {
            shard_names: if has_shards { ShardNames::new(store) } else { ShardNames::default() },
            version: what_if.version,
            affinity: layers.iter().rev().find_map(|layer| layer.affinity.as_ref()),
            tolerations: layers.iter().rev().find_map(|layer| layer.tolerations.as_ref()),
            storage_class: layers.iter().rev().find_map(|layer| layer.storage_class.as_ref()),
        }
    }

    pub fn version_for(&self, cluster: &KubeBlocksCluster) -> Version {
        self.version.unwrap_or(cluster.guess.version)
    }

    /// The data-plane settings that are given, by name.
    fn settings(&self) -> impl Iterator<Item = (&'static str, &'a DataPlaneSetting)> {
        let affinity = self.affinity.map(|setting| ("affinity", &setting.written));
        affinity.into_iter().chain(self.tolerations.map(|setting| ("tolerations", &setting.written)))
    }

    /// The objects that those are written in.
    pub fn sources(&self) -> impl Iterator<Item = &'a Identity> {
        let sites =
            self.settings().map(|(_, written)| &written.site).chain(self.storage_class.map(|class| &class.site));
        sites.map(|site| &*site.owner)
    }

    /// Reports on the data-plane settings, which only some versions read.
    pub fn check(&self, what_if: &KubeBlocksWhatIf, clusters: &[&KubeBlocksCluster], findings: &mut Findings) {
        if let (Some(site), []) = (&what_if.site, clusters) {
            findings.add(Code::UnusedWhatIf, site, "The input has no KubeBlocks Cluster.");
        }
        let is_read = match clusters {
            [] => self.version.is_none_or(Version::has_legacy),
            _ => clusters.iter().any(|cluster| self.version_for(cluster).has_legacy()),
        };
        for (_, written) in self.settings() {
            if is_read {
                findings.extend(&written.findings);
            } else if !written.is_blank() {
                let message = "KubeBlocks 1.0.2 and later never read this setting, so no pod gets it.";
                findings.add(Code::DataPlaneRemoved, &written.site, message);
            }
        }
    }

    /// Whether the CRD takes the Cluster.
    pub fn admit(&self, cluster: &KubeBlocksCluster, findings: &mut Findings) -> bool {
        let version = self.version_for(cluster);
        let verdict = cluster.verdict(version);
        findings.extend(&verdict.findings);
        if !verdict.is_refused {
            traps::check_cluster(cluster, version, findings);
        }
        !verdict.is_refused
    }

    /// Its components, and then its shards.
    pub fn members(&self, cluster: &'a KubeBlocksCluster) -> impl Iterator<Item = ComponentOrShard<'a>> {
        let has_shards = self.version_for(cluster) != Version::V0_7;
        let components = cluster.components.iter().filter(move |component| has_shards || component.sharding.is_none());
        components.flat_map(|component| self.shard_names.members(cluster, component))
    }

    /// What expanding all its components counts as towards the limit.
    pub fn size(&self, cluster: &KubeBlocksCluster) -> usize {
        let version = self.version_for(cluster);
        let size = |component: &Component| {
            let copies = component.sharding.as_ref().map_or(1, |sharding| sharding.shards);
            self.size_of_one(&ComponentChoice::new(cluster, &ComponentOrShard::whole(component), version))
                .saturating_mul(copies)
        };
        cluster.components.iter().map(size).fold(0, usize::saturating_add)
    }

    fn size_of_one(&self, choice: &ComponentChoice) -> usize {
        let data_plane: usize = self.settings().map(|(_, written)| written.json.len() / 64).sum();
        let component = choice.component;
        let per_template = 1
            + data_plane
            + choice.rules.size()
            + choice.labels().size()
            + component.pods.size()
            + component.claims.len();
        let in_instances = component.instances.iter().map(Instances::size).fold(0, usize::saturating_add);
        per_template.saturating_mul(1 + component.instances.len()).saturating_add(in_instances)
    }

    /// The pods of one component, and how their rules came about.
    pub fn expand(&self, choice: &ComponentChoice, findings: &mut Findings) -> (Workload, Merge) {
        if choice.version.has_legacy()
            && let Some(added) = self.affinity
        {
            traps::check_widening(&choice.rules.affinity, &added.value, findings);
        }
        let rules = self.with_data_plane(choice.rules.clone(), choice.version);
        traps::check_choice(choice, &rules, findings);
        let merge = self.merge(choice, self.versions_that_differ(choice, &rules));
        (choice.workload(rules, self.storage_class.map(|class| &*class.value)), merge)
    }

    fn with_data_plane(&self, mut rules: PodRules, version: Version) -> PodRules {
        if version.has_legacy() {
            if let Some(added) = self.affinity {
                rules.affinity = merge_affinity(std::mem::take(&mut rules.affinity), &added.value);
            }
            if let Some(added) = self.tolerations {
                rules.tolerations.extend_from_slice(&added.value);
            }
        }
        rules
    }

    /// Beside a guessed version, the others that take the Cluster and give its pods other rules.
    fn versions_that_differ(&self, choice: &ComponentChoice, rules: &PodRules) -> Vec<Version> {
        if self.version.is_some() {
            return Vec::new();
        }
        let ComponentChoice { cluster, member, .. } = *choice;
        // Only in 0.7 do pods have the label that `DedicatedNode` looks for.
        let is_dedicated = choice.legacy().is_some_and(|legacy| legacy.dedicated.is_some());
        let differs = |other: Version| {
            (is_dedicated && [other, choice.version].contains(&Version::V0_7))
                || !self
                    .with_data_plane(ComponentChoice::new(cluster, member, other).rules, other)
                    .says_the_same_as(rules)
        };
        let others = Version::ALL.iter().copied().filter(|&other| other != choice.version);
        others.filter(|&other| !cluster.verdict(other).is_refused && differs(other)).collect()
    }

    fn merge(&self, choice: &ComponentChoice, other_versions: Vec<Version>) -> Merge {
        let mut settings = Vec::new();
        for level in [&choice.cluster.level, &choice.component.level] {
            settings.extend(level.written.iter().map(|written| Setting {
                origin: level.origin,
                field: written.field.clone(),
                value: written.value.clone(),
                unused: choice.why_unused(level, written.group),
                location: written.site.locate(),
            }));
        }
        for (field, written) in self.settings().filter(|(_, written)| !written.is_blank()) {
            let unused = match written.findings.errors() {
                _ if !choice.version.has_legacy() => Some("KubeBlocks 1.0.2 and later never read it."),
                0 => None,
                _ => Some("It cannot be decoded."),
            };
            settings.push(Setting {
                origin: Origin::DataPlane,
                field: field.to_owned(),
                value: written.brief.clone(),
                unused: unused.map(str::to_owned),
                location: written.site.locate(),
            });
        }
        Merge {
            version: choice.version,
            guessed: self.version.is_none().then(|| choice.cluster.guess.reason.clone()),
            other_versions,
            note: Some(choice.version.note().to_owned()),
            rejected: choice.cluster.verdict(choice.version).rejection.map(str::to_owned),
            sharding: choice.component.sharding.as_ref().map(|_| choice.component.name.clone()),
            settings,
            data_plane_affinity: self.affinity.map(|setting| setting.written.json.clone()).unwrap_or_default(),
            data_plane_tolerations: self.tolerations.map(|setting| setting.written.json.clone()).unwrap_or_default(),
        }
    }
}
