//! The one table of kinds. Reading, completion and "what can I paste?" all follow it.

use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::node_autoscaler;
use crate::manifest::{Document, KUSTOMIZATION, Prop, Shape};
use crate::store::Parts;
use crate::{agones, federation, forecast, kube, kubeblocks, scenario};

#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    /// The current one comes first.
    pub api_versions: &'static [&'static str],
    pub lifecycle: Lifecycle,
    /// What the editor offers. A field that is missing here is not shared.
    pub schema: fn() -> Shape,
    /// The keys with a meaning of their own in its `metadata`.
    pub labels: &'static [Prop],
    pub annotations: &'static [Prop],
    pub readers: &'static [ObjectReader],
    /// What pasting one answers. Empty for a kind that only adds to others, or is not simulated.
    pub answers: &'static str,
    /// Why one would play no part.
    pub if_unused: &'static str,
}

/// Checks an object, and adds what some feature takes from it.
type ObjectReader = fn(&Document, &mut Parts, &mut Findings);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifecycle {
    /// The cluster keeps it, in the place of an earlier one of its name.
    Stored,
    /// The cluster answers it and forgets it.
    Sent,
    /// It never reaches a cluster, which therefore cannot refuse it.
    Local,
}

pub const NOT_SIMULATED: &str = "allocsim does not simulate this kind.";
const PAST_A_LIMIT: &str = "The input is past a limit.";
const NO_CLAIM: &str = "No claim of a pod that is placed leads to it.";
const NOTHING_PLACED: &str = "No workload is placed on Nodes.";

/// With the versions that Kubernetes has removed, which old manifests and Federation v1 still have.
const APPS: &[&str] = &["apps/v1", "apps/v1beta2", "apps/v1beta1", "extensions/v1beta1"];

const fn stored(name: &'static str, api_versions: &'static [&'static str], readers: &'static [ObjectReader]) -> Kind {
    Kind {
        name,
        api_versions,
        lifecycle: Lifecycle::Stored,
        schema: || Shape::Any,
        labels: &[],
        annotations: &[],
        readers,
        answers: "",
        if_unused: NOT_SIMULATED,
    }
}

const fn workload(name: &'static str, api_versions: &'static [&'static str], schema: fn() -> Shape) -> Kind {
    Kind {
        schema,
        answers: "whether its replicas fit the pasted Nodes, and survive a loss",
        ..stored(name, api_versions, &[kube::read::workload])
    }
}

const fn federated(name: &'static str, schema: fn() -> Shape) -> Kind {
    Kind {
        annotations: &[federation::TARGETS],
        readers: &[kube::read::workload, federation::read],
        ..workload(name, APPS, schema)
    }
}

pub static KINDS: &[Kind] = &[
    Kind {
        schema: || agones::read::POLICY,
        answers: "which cluster serves a request",
        if_unused: "No simulated multi-cluster request selects it.",
        ..stored("GameServerAllocationPolicy", &["multicluster.agones.dev/v1"], &[agones::read::policy])
    },
    Kind {
        lifecycle: Lifecycle::Sent,
        schema: || agones::read::REQUEST,
        answers: "which GameServer a request gets",
        if_unused: PAST_A_LIMIT,
        ..stored("GameServerAllocation", &["allocation.agones.dev/v1"], &[agones::read::request])
    },
    Kind {
        schema: || agones::read::GAME_SERVER,
        labels: &agones::read::OWNER_LABELS,
        annotations: &[agones::read::DEV_ADDRESS, agones::read::ERRORED_AT],
        if_unused: "No GameServerAllocation, Fleet or GameServerSet in the input looks at it.",
        ..stored("GameServer", &["agones.dev/v1"], &[agones::read::server])
    },
    Kind {
        schema: || agones::read::GAME_SERVER_SET,
        labels: &[agones::read::OWNER_LABELS[0]],
        ..stored("GameServerSet", &["agones.dev/v1"], &[agones::read::set])
    },
    Kind {
        schema: || agones::read::FLEET,
        answers: "how it scales and rolls out, and which of its GameServers are deleted or marked",
        ..stored("Fleet", &["agones.dev/v1"], &[agones::read::fleet])
    },
    Kind {
        schema: || agones::read::AUTOSCALER,
        answers: "how many servers it asks of its Fleet, and whether that buffer lasts",
        if_unused: "Its Fleet is not in the input or has an earlier autoscaler, or its Schedule has ended.",
        ..stored("FleetAutoscaler", &["autoscaling.agones.dev/v1"], &[agones::read::autoscaler])
    },
    Kind {
        schema: || kubeblocks::CLUSTER,
        annotations: &[kubeblocks::SHARD_ANTI_AFFINITY, kubeblocks::HOST_NETWORK],
        answers: "what rules KubeBlocks gives its pods",
        if_unused: "It has an error, or lists no components.",
        ..stored("Cluster", kubeblocks::API_VERSIONS, &[kubeblocks::read_cluster])
    },
    federated("Deployment", || kube::controller::DEPLOYMENT),
    workload("StatefulSet", APPS, || kube::controller::STATEFUL_SET),
    Kind {
        schema: || kube::disruption_budget::DisruptionBudget::SHAPE,
        answers: "whether each Node can be drained, and whether an upgrade finishes",
        if_unused: "No workload or Pod is in the input.",
        ..stored("PodDisruptionBudget", &["policy/v1", "policy/v1beta1"], &[kube::read::disruption_budget])
    },
    Kind { answers: "", ..federated("ReplicaSet", || kube::controller::REPLICA_SET) },
    Kind { answers: "", ..workload("DaemonSet", APPS, || kube::controller::DAEMON_SET) },
    Kind { answers: "", ..workload("Job", &["batch/v1"], || kube::controller::JOB) },
    Kind { schema: || kube::controller::CRON_JOB, ..stored("CronJob", &["batch/v1"], &[kube::read::cron_job]) },
    Kind {
        schema: || kube::live_pod::POD,
        if_unused: "It has finished, or its Node is not in the input.",
        annotations: &[
            kube::live_pod::ON_AUTOPILOT,
            kube::live_pod::MIRROR,
            node_autoscaler::SAFE_TO_EVICT,
            node_autoscaler::SAFE_VOLUMES,
            node_autoscaler::DO_NOT_DISRUPT,
        ],
        ..stored("Pod", &["v1"], &[kube::read::pod])
    },
    Kind {
        schema: || kube::node::Node::SHAPE,
        labels: &kube::node::TOPOLOGY_LABELS,
        annotations: &[node_autoscaler::SCALE_DOWN_DISABLED, node_autoscaler::DO_NOT_DISRUPT],
        if_unused: NOTHING_PLACED,
        ..stored("Node", &["v1"], &[kube::read::node])
    },
    Kind {
        schema: || kube::namespace::Namespace::SHAPE,
        labels: &[kube::namespace::Namespace::POD_SECURITY, kube::namespace::Namespace::POD_SECURITY_VERSION],
        annotations: &[kube::namespace::Namespace::NODE_SELECTOR],
        if_unused: NOTHING_PLACED,
        ..stored("Namespace", &["v1"], &[kube::read::namespace])
    },
    Kind {
        schema: || kube::storage::VolumeClaim::SHAPE,
        annotations: &[kube::storage::CLASS_ANNOTATION, kube::storage::SELECTED_NODE],
        if_unused: "No pod that is placed uses it.",
        ..stored("PersistentVolumeClaim", &["v1"], &[kube::read::claim])
    },
    Kind {
        schema: || kube::storage::Volume::SHAPE,
        labels: kube::node::TOPOLOGY_LABELS.split_at(2).0,
        annotations: &[kube::storage::CLASS_ANNOTATION],
        if_unused: NO_CLAIM,
        ..stored("PersistentVolume", &["v1"], &[kube::read::volume])
    },
    Kind {
        schema: || kube::storage::StorageClass::SHAPE,
        annotations: &[kube::storage::DEFAULT_ANNOTATION, kube::storage::BETA_DEFAULT_ANNOTATION],
        if_unused: NO_CLAIM,
        ..stored("StorageClass", &["storage.k8s.io/v1"], &[kube::read::storage_class])
    },
    Kind {
        schema: || kube::limit_range::LimitRange::SHAPE,
        if_unused: "No workload is in its namespace.",
        ..stored("LimitRange", &["v1"], &[kube::read::limit_range])
    },
    Kind {
        schema: || kube::runtime_class::RuntimeClass::SHAPE,
        if_unused: "No workload names it.",
        ..stored("RuntimeClass", &["node.k8s.io/v1"], &[kube::read::runtime_class])
    },
    Kind {
        schema: || kube::priority::PriorityClass::SHAPE,
        if_unused: "No pod that is placed names it.",
        ..stored("PriorityClass", &["scheduling.k8s.io/v1"], &[kube::read::priority_class])
    },
    Kind {
        schema: || kube::resource_quota::ResourceQuota::SHAPE,
        if_unused: "No workload of its namespace is placed on Nodes.",
        ..stored("ResourceQuota", &["v1"], &[kube::read::resource_quota])
    },
    Kind {
        schema: || kube::csi_node::CsiNode::SHAPE,
        if_unused: NOTHING_PLACED,
        ..stored("CSINode", &["storage.k8s.io/v1"], &[kube::read::csi_node])
    },
    Kind {
        schema: || kube::pod_autoscaler::PodAutoscaler::SHAPE,
        if_unused: "Its workload is not in the input.",
        ..stored(
            "HorizontalPodAutoscaler",
            &["autoscaling/v2", "autoscaling/v1", "autoscaling/v2beta2", "autoscaling/v2beta1"],
            &[kube::read::pod_autoscaler],
        )
    },
    Kind {
        schema: || kube::pod_autoscaler::PodAutoscaler::SCALED_OBJECT,
        annotations: &[kube::pod_autoscaler::PodAutoscaler::PAUSED_AT],
        if_unused: "Its workload is not in the input.",
        ..stored("ScaledObject", &["keda.sh/v1alpha1"], &[kube::read::scaled_object])
    },
    Kind {
        schema: || kube::pod_autoscaler::Resizer::SHAPE,
        if_unused: "It only recommends, or no workload is placed on Nodes.",
        ..stored(
            "VerticalPodAutoscaler",
            &["autoscaling.k8s.io/v1", "autoscaling.k8s.io/v1beta2"],
            &[kube::read::resizer],
        )
    },
    Kind {
        schema: || kube::service::Service::SHAPE,
        if_unused: "Here a Service only helps to spread the pods that it selects, and this one spreads none.",
        ..stored("Service", &["v1"], &[kube::read::service])
    },
    Kind {
        schema: || agones::routing::Secret::SHAPE,
        if_unused: "No policy with endpoints names it.",
        ..stored("Secret", &["v1"], &[agones::read::secret])
    },
    Kind {
        schema: || kubeblocks::CONFIG_MAP,
        if_unused: "It gives no KubeBlocks Cluster a data-plane setting.",
        ..stored("ConfigMap", &["v1"], &[kubeblocks::read_config_map])
    },
    Kind {
        lifecycle: Lifecycle::Local,
        schema: || *scenario::schema::SCENARIO,
        ..stored("Scenario", &[scenario::API_VERSION], &[scenario::read])
    },
    Kind {
        lifecycle: Lifecycle::Local,
        schema: || forecast::SHAPE,
        ..stored(forecast::KIND, &[scenario::API_VERSION], &[forecast::read])
    },
    stored("Kustomization", &["kustomize.config.k8s.io/v1beta1"], &[warn_of_kustomization]),
];

fn warn_of_kustomization(document: &Document, _: &mut Parts, findings: &mut Findings) {
    findings.add(Code::Kustomization, &document.root.owner.site(), KUSTOMIZATION);
}

impl Kind {
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    /// None for another project's kind, and with an error for one that no cluster serves.
    pub fn of(document: &Document, findings: &mut Findings) -> Option<&'static Self> {
        match Self::named(&document.root.owner.kind) {
            Some(kind) if kind.api_versions.contains(&document.api_version) => return Some(kind),
            Some(kind) => kind.check_version(document, findings),
            None => {
                check_name(document, findings);
                kube::removed_version::check(document, findings);
            }
        }
        None
    }

    fn is_in(&self, group: &str) -> bool {
        self.api_versions.iter().any(|version| version.split_once('/').map_or("", |(own, _)| own) == group)
    }

    /// Other projects have a `Fleet` and a `Cluster` too, each under a domain of its own.
    fn check_version(&self, document: &Document, findings: &mut Findings) {
        let group = document.group();
        let current = self.api_versions[0];
        let is_meant = !group.contains('.')
            || self.is_in(group)
            || ["agones", "allocsim"].iter().any(|project| group.contains(project) && current.contains(project))
            || words::closest(document.api_version, [current]).is_some();
        if is_meant {
            let field = document.root.get("apiVersion");
            let message = format!(
                "No {} is served under {}. Today it is `{current}`.",
                self.name,
                words::code(document.api_version)
            );
            findings.push(field.fix_value(field.error(Code::UnservedVersion, message), current));
            agones::read::retired_policy(document, findings);
        }
    }
}

/// The table has all kinds of Agones and of allocsim. In other groups, only a slip of one of its kinds is sure to be wrong.
fn check_name(document: &Document, findings: &mut Findings) {
    let name = &document.root.owner.kind;
    let group = document.group();
    let is_complete = group.starts_with("allocsim") || group.ends_with("agones.dev");
    let meant =
        words::closest(name, KINDS.iter().filter(|kind| is_complete || kind.is_in(group)).map(|kind| kind.name));
    if is_complete || meant.is_some() {
        let field = document.root.get("kind");
        let hint = words::suggestion(name, meant);
        let message = format!("{} has no kind {}.{hint}", words::code(document.api_version), words::code(name));
        findings.push(field.fix_slip(field.error(Code::UnservedVersion, message), meant));
    }
}
