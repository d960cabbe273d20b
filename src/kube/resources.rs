//! What a pod asks of a node: its containers' requests, added up as Kubernetes does.

use std::collections::BTreeMap;

use super::quantity::{self, Quantities, Quantity};
use crate::base::Map;
use crate::base::source::Site;
use crate::manifest::Field;

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const PODS: &str = "pods";
pub const EPHEMERAL_STORAGE: &str = "ephemeral-storage";

/// Those that a container may request with no limit, or below it.
pub const OVERCOMMITTED: [&str; 3] = [CPU, MEMORY, EPHEMERAL_STORAGE];

pub fn is_hugepages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

/// CPU in millicores, and memory in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Compute {
    pub cpu: i64,
    pub memory: i64,
}

/// Amounts as the scheduler counts them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources {
    pub compute: Compute,
    /// In base units, without zeros.
    pub others: Map<i64>,
}

impl Resources {
    pub fn new(quantities: &Quantities) -> Self {
        let amount = |name| quantities.get(name).copied().unwrap_or_default();
        let others = quantities.iter().map(|(name, amount)| (name, amount.whole()));
        Self {
            compute: Compute { cpu: amount(CPU).milli(), memory: amount(MEMORY).whole() },
            others: others.filter(|&(name, amount)| amount > 0 && ![CPU, MEMORY, PODS].contains(&name)).collect(),
        }
    }

    /// Those that are not zero.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        let compute = [(CPU, self.compute.cpu), (MEMORY, self.compute.memory)];
        let others = self.others.iter().map(|(name, &amount)| (name, amount));
        compute.into_iter().filter(|&(_, amount)| amount > 0).chain(others)
    }

    pub fn get(&self, name: &str) -> i64 {
        match name {
            CPU => self.compute.cpu,
            MEMORY => self.compute.memory,
            _ => self.others.get(name).copied().unwrap_or(0),
        }
    }
}

/// A `resources` field. A key that is missing differs from one that is 0.
#[derive(Clone, Debug)]
pub struct Requirements {
    pub requests: Quantities,
    pub limits: Quantities,
    pub site: Site,
}

impl Requirements {
    pub fn read(field: &Field) -> Self {
        let [requests, limits] = ["requests", "limits"].map(|key| quantity::read_map(&field.get(key)));
        Self { requests, limits, site: field.site() }
    }
}

/// Gives `own` each entry of `defaults` that it lacks.
pub fn fill(own: &mut Quantities, defaults: &Quantities) {
    if !defaults.keys().all(|name| own.contains_key(name)) {
        let stated = std::mem::replace(own, defaults.clone());
        own.merge(&stated);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ContainerRole {
    Main,
    Init,
    /// An init container with `restartPolicy: Always`.
    Sidecar,
}

impl ContainerRole {
    pub fn of_init(container: &Field) -> Self {
        if container.get("restartPolicy").str() == "Always" { Self::Sidecar } else { Self::Init }
    }
}

#[derive(Clone, Debug)]
pub struct Container {
    /// Empty, like `image`, where an operator chooses it.
    pub name: String,
    pub image: String,
    pub role: ContainerRole,
    pub resources: Requirements,
    /// Whether it stands for one that an operator adds, with the size that is usual.
    pub is_assumed: bool,
}

impl Container {
    pub fn new(name: &str, role: ContainerRole, resources: Requirements) -> Self {
        Self { name: name.to_owned(), image: String::new(), role, resources, is_assumed: false }
    }
}

/// The fields of a pod spec that decide its request.
#[derive(Clone, Debug, Default)]
pub struct PodResources {
    /// Init containers are in the order in which they start.
    pub containers: Vec<Container>,
    pub pod_level: Option<Requirements>,
    pub overhead: Quantities,
}

/// A pod's request, and what the free-room score takes it for.
#[derive(Clone, Debug, Default)]
pub struct PodRequest {
    pub resources: Resources,
    pub scored_when_new: Compute,
    pub scored_when_running: Compute,
}

/// What that score counts for a container without a request: 100m and 200Mi.
const SCORED_DEFAULTS: [(&str, Quantity); 2] =
    [(CPU, Quantity::from_milli(100)), (MEMORY, Quantity::from_milli((200 << 20) * 1000))];

impl PodResources {
    pub fn read(spec: &Field) -> Self {
        let container = |field: &Field, role| Container {
            image: field.get("image").string(),
            ..Container::new(field.get("name").str(), role, Requirements::read(&field.get("resources")))
        };
        let mut containers = spec.get("initContainers").list(|field| container(field, ContainerRole::of_init(field)));
        containers.extend(spec.get("containers").items().map(|field| container(&field, ContainerRole::Main)));
        // An export has a list for each of its Pods.
        containers.shrink_to_fit();
        Self {
            containers,
            pod_level: spec.get("resources").if_set(Requirements::read),
            overhead: quantity::read_map(&spec.get("overhead")),
        }
    }

    /// The API server's defaults: a limit stands in for a missing request.
    pub fn let_limits_stand_in(&mut self) {
        for Container { resources, .. } in &mut self.containers {
            fill(&mut resources.requests, &resources.limits);
        }
        let Some(mut pod) = self.pod_level.take() else { return };
        if !pod.limits.is_empty() {
            let sums = self.sum(|resources| &resources.requests);
            let compute = [CPU, MEMORY].into_iter().filter_map(|name| Some((name, *sums.get(name)?)));
            fill(&mut pod.requests, &compute.collect());
            fill(&mut pod.requests, &pod.limits);
        }
        self.pod_level = Some(pod);
    }

    /// The most that the containers hold at any one time.
    pub fn sum(&self, of: impl Fn(&Requirements) -> &Quantities) -> Quantities {
        self.sum_by(|resources| of(resources).iter().map(|(name, &amount)| (name, amount)))
    }

    fn sum_by<'s, Amounts>(&'s self, amounts: impl Fn(&'s Requirements) -> Amounts) -> Quantities
    where
        Amounts: IntoIterator<Item = (&'s str, Quantity)>,
    {
        #[derive(Default)]
        struct RequestSum {
            main: Quantity,
            sidecars: Quantity,
            during_init: Quantity,
        }
        let mut sums: BTreeMap<&str, RequestSum> = BTreeMap::new();
        for Container { role, resources, .. } in &self.containers {
            for (name, amount) in amounts(resources) {
                let sum = sums.entry(name).or_default();
                match role {
                    ContainerRole::Main => sum.main = sum.main + amount,
                    ContainerRole::Sidecar => sum.sidecars = sum.sidecars + amount,
                    ContainerRole::Init => sum.during_init = sum.during_init.max(sum.sidecars + amount),
                }
            }
        }
        sums.into_iter().map(|(name, sum)| (name.to_owned(), sum.during_init.max(sum.main + sum.sidecars))).collect()
    }

    /// The requests or the limits of the whole pod, as a quota counts them.
    pub fn total(&self, of: fn(&Requirements) -> &Quantities) -> Quantities {
        let mut total = self.sum(of);
        if let Some(pod) = &self.pod_level {
            total.merge(of(pod));
        }
        total
    }

    pub fn request(&self) -> PodRequest {
        let mut requests = self.sum(|resources| &resources.requests);
        let when_new = self.sum_by(|resources| {
            SCORED_DEFAULTS.map(|(name, default)| (name, resources.requests.get(name).copied().unwrap_or(default)))
        });
        let mut when_running = when_new.clone();
        if let Some(pod) = self.pod_level.as_ref().filter(|pod| !pod.requests.is_empty()) {
            requests.merge(&pod.requests);
            when_running.merge(&requests);
        }
        PodRequest {
            resources: self.with_overhead(requests),
            scored_when_new: self.with_overhead(when_new).compute,
            scored_when_running: self.with_overhead(when_running).compute,
        }
    }

    fn with_overhead(&self, mut sums: Quantities) -> Resources {
        let raised = |(name, &amount)| (name, sums.get(name).copied().unwrap_or_default() + amount);
        sums.merge(&self.overhead.iter().map(raised).collect());
        Resources::new(&sums)
    }
}
