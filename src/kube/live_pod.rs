//! A Pod that the cluster has already: on a node, or made by a controller and waiting for one.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use jiff::Timestamp;

use super::controller::POD_TEMPLATE_HASH;
use super::meta::{self, Owner};
use super::pod::{Pod, PodRules};
use super::quantity::{self, Quantities, Quantity};
use super::resources::PodResources;
use super::taint::Taint;
use super::workload::PodTemplate;
use super::{LabelSelector, Labels, Requirement, pod_spec, refusal};
use crate::base::source::{Identity, Located};
use crate::diagnostic::Findings;
use crate::manifest::{Field, FieldRole, Keys, Prop, Shape, YamlNode, YamlValue, optional};

pub const POD: Shape = meta::object(&[
    optional("spec", &Shape::Decoded(&pod_spec::POD_SPEC)).about(pod_spec::ABOUT),
    meta::unchecked_status(&STATUS),
]);

pub const ON_AUTOPILOT: Prop = optional("autopilot.gke.io/primary-container", &Shape::Text)
    .about("It shows that the cluster is GKE Autopilot, which refuses some settings.");

pub const MIRROR: Prop =
    optional("kubernetes.io/config.mirror", &Shape::Text).about("It marks a static pod, which a drain leaves alone.");

const STATUS: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("phase", &Shape::OneOf(&["Pending", "Running", "Succeeded", "Failed"]))
            .about("A `Succeeded` or `Failed` pod takes no room."),
        optional("startTime", &Shape::Time)
            .about("When it started, since of equal pods the latest is preempted first."),
        optional("conditions", &Shape::List(&CONDITION))
            .with_role(FieldRole::PartlyRead(conditions_that_count))
            .about("What has become of the pod."),
        optional("containerStatuses", &Shape::List(&CONTAINER_STATUS))
            .with_role(FieldRole::PartlyRead(statuses_that_count))
            .about("Whether its containers run, and what they hold during a resize."),
    ],
);

const CONDITION: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("type", &Shape::OneOf(&["Ready", "PodScheduled"])).about("What the condition is about."),
        optional("status", &Shape::Text).about("`\"True\"`, in quotes, if it holds."),
        optional("reason", &Shape::OneOf(&["Unschedulable", "Infeasible"])).about(
            "`Unschedulable` if the real scheduler found no node, and `Infeasible` for a resize that cannot be.",
        ),
        optional("message", &Shape::Text).about("Why the real scheduler found no node."),
    ],
);

const WAITING: Prop = optional(
    "waiting",
    &Shape::Object(Keys::Open, &[optional("reason", &Shape::Text).about("Why, such as `CrashLoopBackOff`.")]),
)
.about("Set while the container does not run.");

const CONTAINER_STATUS: Shape = Shape::Object(
    Keys::Open,
    &[
        optional("name", &Shape::Text).about("The container's name."),
        optional("allocatedResources", &quantity::MAP).about("What the kubelet has set aside for it."),
        optional(
            "resources",
            &Shape::Object(Keys::Open, &[optional("requests", &quantity::MAP).about("Its requests.")]),
        )
        .about("What it runs with."),
        optional("state", &Shape::Object(Keys::Open, &[WAITING])).about("Whether it runs."),
    ],
);

#[derive(Debug)]
pub struct LivePod {
    /// As its controller submitted it, with what admission has added.
    pub template: PodTemplate,
    /// None while it is Pending.
    pub node: Option<String>,
    /// The node that a DaemonSet's pod was made for.
    pub made_for: Option<String>,
    pub owner: Option<Owner>,
    pub created: Option<Timestamp>,
    pub is_ready: bool,
    /// Whether its phase is `Pending`, which it can be on a node too.
    pub is_starting: bool,
    /// Whether a container crashes or cannot be made, as it may in a replacement too.
    pub is_failing: bool,
    /// Whether it is being deleted, and waits for a finalizer. The Job controller takes its own off at once.
    pub is_held_by_finalizer: bool,
    /// What its status says if the real scheduler could not place it.
    pub unschedulable: Option<Box<Located<String>>>,
    /// In a StatefulSet's Pod, the `serviceName` that it was made under.
    pub subdomain: String,
    pub is_on_autopilot: bool,
}

/// It takes no room. Only a quota on `count/pods` and a disruption budget count it.
#[derive(Debug)]
pub struct FinishedPod {
    pub id: Arc<Identity>,
    pub labels: Labels,
    pub owner: Option<Owner>,
    pub node: String,
}

impl FinishedPod {
    pub fn read(root: &Field) -> Self {
        let metadata = root.get("metadata");
        Self {
            id: root.owner.clone(),
            labels: metadata.get("labels").string_map(),
            owner: Owner::read(&metadata),
            node: root.get("spec").get("nodeName").string(),
        }
    }
}

impl LivePod {
    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        let [metadata, spec, status] = ["metadata", "spec", "status"].map(|key| root.get(key));
        let as_mirror = |_: &Field| Owner { kind: "Node".to_owned(), name: spec.get("nodeName").string() };
        let owner = metadata.get("annotations").get(MIRROR.key).if_set(as_mirror).or_else(|| Owner::read(&metadata));
        let mut template = PodTemplate::read(root);
        // One with a uid was exported, so the API server has taken it.
        if root.owner.uid.is_empty() {
            refusal::check(&template.pod, false, findings);
        }
        template.resources.let_limits_stand_in();
        let pod = &mut template.pod;
        pod.needs.request = resized(&template.resources, &status).as_ref().unwrap_or(&template.resources).request();
        pod.started = status.get("startTime").time();
        pod.is_terminating = metadata.get("deletionTimestamp").is_set();
        pod.is_daemon = owner.as_ref().is_some_and(|owner| matches!(&*owner.kind, "DaemonSet" | "Node"));
        let made_for = if pod.is_daemon { take_node_name(pod.rules_mut()) } else { None };
        take_back_additions(pod, &spec);
        let conditions = status.get("conditions");
        let is_starting = status.get("phase").str() == "Pending";
        let has_finalizer = metadata.get(meta::FINALIZERS.key).items().next().is_some();
        let is_of_job = owner.as_ref().is_some_and(|owner| owner.kind == "Job");
        Self {
            is_failing: status.get("containerStatuses").node.is_some_and(|all| all.items().iter().any(fails_to_start)),
            is_held_by_finalizer: pod.is_terminating && has_finalizer && !is_of_job,
            template,
            node: spec.get("nodeName").located_text().map(|name| name.value),
            made_for,
            owner,
            created: metadata.get("creationTimestamp").time(),
            is_ready: !is_starting && conditions.node.is_none_or(|conditions| unreadiness(conditions).is_none()),
            is_starting,
            unschedulable: unschedulable(&status).map(Box::new),
            subdomain: spec.get("subdomain").string(),
            is_on_autopilot: metadata.get("annotations").get(ON_AUTOPILOT.key).is_set(),
        }
    }

    /// The Deployment of the ReplicaSet that owns it, going by their names.
    pub fn deployment(&self) -> Option<&str> {
        let set = self.owner.as_ref().filter(|owner| owner.kind == "ReplicaSet")?;
        set.name.strip_suffix(self.pod().labels.text(POD_TEMPLATE_HASH)?)?.strip_suffix('-')
    }

    pub fn pod(&self) -> &Pod {
        &self.template.pod
    }

    pub fn id(&self) -> &Arc<Identity> {
        &self.pod().id
    }
}

/// The DaemonSet controller puts one term, which names the node, in the place of the template's.
fn take_node_name(rules: &mut PodRules) -> Option<String> {
    let name = rules.affinity.node_terms().first()?.match_fields.first()?.values.first()?.clone();
    rules.affinity.node_affinity.as_mut()?.required = None;
    Some(name)
}

/// Leaves the rules as a template has them. What the API server and the scheduler add to every pod is implied.
fn take_back_additions(pod: &mut Pod, spec: &Field) {
    static NO_RULES: LazyLock<Arc<PodRules>> = LazyLock::new(Arc::default);
    let (rules, labels) = (Arc::make_mut(&mut pod.rules), &pod.labels);
    rules.bypass = PodRules::other_scheduler(spec);
    // The API server writes the pod's own value for each of these keys into the selector.
    let unmerge = |selector: &mut Option<LabelSelector>, keys: &[&[String]]| {
        let is_merged = |test: &Requirement| {
            keys.iter().any(|keys| keys.contains(&test.key)) && test.values.iter().eq(labels.get(&test.key))
        };
        if let Some(selector) = selector {
            selector.match_expressions.retain(|test| !is_merged(test));
        }
    };
    for term in rules.affinity.pod_terms_mut() {
        unmerge(&mut term.label_selector, &[&term.match_label_keys, &term.mismatch_label_keys]);
    }
    for constraint in &mut rules.spread {
        unmerge(&mut constraint.label_selector, &[&constraint.match_label_keys]);
    }
    for taint in Taint::briefly_tolerated() {
        if let Ok(at) = rules.tolerations.iter().positions(|own| own.concerns(taint)).exactly_one()
            && rules.tolerations[at].is_for_a_while()
        {
            rules.tolerations.remove(at);
        }
    }
    rules.tolerations.shrink_to_fit();
    // An export holds thousands of Pods without any.
    if rules.size() == 0 && rules.gates.is_none() && rules.bypass.is_none() {
        pod.rules = NO_RULES.clone();
    }
}

fn text<'n>(map: &'n YamlNode, key: &str) -> Option<&'n str> {
    map.entry(key)?.value.text()
}

fn has_reason(condition: &YamlNode, reason: &str) -> bool {
    text(condition, "reason") == Some(reason)
}

/// The condition that shows the pod not to be Ready. One that lists none is taken to be.
fn unreadiness<'c, 't>(conditions: &'c YamlNode<'t>) -> Option<&'c YamlNode<'t>> {
    match conditions.items().iter().find(|condition| text(condition, "type") == Some("Ready")) {
        Some(ready) => (text(ready, "status") != Some("True")).then_some(ready),
        None => conditions.items().first(),
    }
}

/// The conditions that say why it has no node or keeps its size, and the bare fact of whether it is Ready.
fn conditions_that_count<'t>(conditions: &YamlNode<'t>) -> Option<YamlNode<'t>> {
    let only = |condition: &YamlNode<'t>, keys: &[&str]| {
        let entries = condition.entries().iter().filter(|entry| keys.contains(&&*entry.key));
        YamlNode { value: YamlValue::Map(entries.cloned().collect()), ..*condition }
    };
    let find = |reason| conditions.items().iter().find(|condition| has_reason(condition, reason));
    let infeasible = find("Infeasible").map(|condition| only(condition, &["type", "reason"]));
    let reasons = find("Unschedulable").cloned().into_iter().chain(infeasible).collect_vec();
    let ready = conditions.items().iter().find(|condition| text(condition, "type") == Some("Ready"));
    let readiness = if reasons.is_empty() { unreadiness(conditions) } else { ready };
    let counted = reasons.into_iter().chain(readiness.map(|own| only(own, &["type", "status"]))).collect_vec();
    (!counted.is_empty()).then(|| YamlNode { value: YamlValue::List(counted.into()), ..*conditions })
}

fn statuses_that_count<'t>(statuses: &YamlNode<'t>) -> Option<YamlNode<'t>> {
    let counts = |status: &YamlNode| status.entry("resources").is_some() || fails_to_start(status);
    statuses.items().iter().any(counts).then(|| statuses.clone())
}

fn fails_to_start(status: &YamlNode) -> bool {
    let reason =
        ["state", WAITING.key, "reason"].into_iter().try_fold(status, |node, key| Some(&node.entry(key)?.value));
    reason.and_then(YamlNode::text).is_some_and(|reason| reason != "ContainerCreating")
}

pub fn unschedulable(status: &Field) -> Option<Located<String>> {
    let conditions = status.get("conditions");
    let at = conditions.node?.items().iter().position(|condition| has_reason(condition, "Unschedulable"))?;
    let condition = conditions.items().nth(at)?;
    Some(condition.get("reason").locate(condition.get("message").string()))
}

/// During a resize, a container holds the larger of what it has and what it asks for. None if no status says either.
fn resized(asked: &PodResources, status: &Field) -> Option<PodResources> {
    let statuses = status.get("containerStatuses");
    statuses_that_count(statuses.node?)?;
    let conditions = status.get("conditions");
    let is_infeasible = conditions.node.iter().flat_map(|all| all.items()).any(|own| has_reason(own, "Infeasible"));
    let mut held = asked.clone();
    // The kubelet lists no more statuses than the pod has containers.
    for status in statuses.items().take(asked.containers.len().min(100)).filter(|own| own.get("resources").is_set()) {
        let Some(container) = held.containers.iter_mut().find(|own| own.name == status.get("name").str()) else {
            continue;
        };
        let requests = &mut container.resources.requests;
        if is_infeasible {
            *requests = Quantities::default();
        }
        for reported in [status.get("resources").get("requests"), status.get("allocatedResources")] {
            raise(requests, quantity::read_map(&reported));
        }
    }
    Some(held)
}

fn raise(own: &mut Quantities, least: Quantities) {
    let is_larger = |&(name, amount): &(&str, &Quantity)| own.get(name) < Some(amount);
    let larger = least.iter().filter(is_larger).map(|(name, &amount)| (name, amount)).collect();
    own.merge(&larger);
}
