//! LimitRanges: the defaults and bounds of a namespace's new pods.

use std::sync::Arc;

use super::meta;
use super::quantity::{self, Quantities, Quantity};
use super::resources::{PodResources, fill};
use crate::base::source::{Identity, Located, Site};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::limits;
use crate::manifest::{Field, Keys, Shape, optional, required};

const ITEM: Shape = Shape::Object(
    Keys::Known,
    &[
        required("type", &Shape::Text)
            .offering(&Shape::OneOf(&["Container", "Pod"]))
            .about("Whether this is about each container, or about each pod as a whole."),
        optional("default", &quantity::MAP)
            .offering(&quantity::OF_POD)
            .about("The limits of a container that sets none."),
        optional("defaultRequest", &quantity::MAP)
            .offering(&quantity::OF_POD)
            .about("The requests of a container that sets none."),
        optional("min", &quantity::MAP).offering(&quantity::OF_POD).about("A pod that requests less is refused."),
        optional("max", &quantity::MAP).offering(&quantity::OF_POD).about("A pod with higher limits is refused."),
        optional("maxLimitRequestRatio", &quantity::MAP)
            .offering(&quantity::OF_POD)
            .about("How many times its request a limit may be."),
    ],
);

#[derive(Debug)]
pub struct LimitRange {
    pub id: Arc<Identity>,
    items: Vec<LimitRangeItem>,
    /// The least and the most storage that a claim may ask for.
    claim_sizes: [Option<Quantity>; 2],
}

#[derive(Debug)]
struct LimitRangeItem {
    /// Otherwise it bounds the pod's sums.
    is_for_containers: bool,
    default_limits: Quantities,
    default_requests: Quantities,
    /// Those of `default_requests` that a default limit stands in for.
    implied_requests: Vec<Located<String>>,
    min: Quantities,
    max: Quantities,
    max_ratio: Quantities,
}

impl LimitRange {
    pub const SHAPE: Shape = meta::object(&[meta::spec(&Shape::Object(
        Keys::Known,
        &[optional("limits", &Shape::List(&ITEM)).about("Defaults and bounds for new pods in this namespace.")],
    ))]);

    pub fn read(root: &Field, findings: &mut Findings) -> Self {
        Self::SHAPE.check(root, findings);
        let list = root.get("spec").get("limits");
        let about_pods = list.items().filter(|item| matches!(item.get("type").str(), "Container" | "Pod"));
        let about_claims = list.items().find(|item| item.get("type").str() == "PersistentVolumeClaim");
        let range = Self {
            id: root.owner.clone(),
            items: about_pods.map(|item| LimitRangeItem::read(&item)).collect(),
            claim_sizes: ["min", "max"].map(|key| Quantity::read(&about_claims.as_ref()?.get(key).get("storage"))),
        };
        if range.size() > limits::LIMIT_RANGE_VALUES {
            let message = format!("This is past the limit of {} values.", limits::LIMIT_RANGE_VALUES);
            findings.add(Code::Limit, &list.site(), message);
        }
        range
    }

    fn size(&self) -> usize {
        self.items.iter().map(|item| 1 + item.default_requests.len() + item.max_ratio.len()).sum()
    }

    /// Why it refuses a claim of this size, in the API server's words.
    pub fn claim_problem(&self, size: Quantity) -> Option<String> {
        let (which, bound) = match self.claim_sizes {
            [Some(least), _] if size < least => ("minimum", least),
            [_, Some(most)] if size > most => ("maximum", most),
            _ => return None,
        };
        Some(format!("{which} storage usage per PersistentVolumeClaim is {bound}, but request is {size}"))
    }

    /// Fills what each container lacks. Returns the default limits that became requests.
    pub fn apply(&self, pod: &mut PodResources) -> Vec<Located<String>> {
        let mut implied = Vec::new();
        for item in self.items.iter().filter(|item| item.is_for_containers) {
            let is_lacking = |name: &str| pod.containers.iter().any(|one| !one.resources.requests.contains_key(name));
            implied.extend(item.implied_requests.iter().filter(|name| is_lacking(&name.value)).cloned());
            for container in &mut pod.containers {
                fill(&mut container.resources.limits, &item.default_limits);
                fill(&mut container.resources.requests, &item.default_requests);
            }
        }
        implied
    }

    /// The first bound that the pod breaks, as a sentence. One about the whole pod is reported at `pod_site`.
    pub fn problem(&self, pod: &PodResources, pod_site: &Site) -> Option<Located<String>> {
        let name = words::code(&self.id.name);
        self.items.iter().find_map(|item| {
            let (subject, problem, site) = if item.is_for_containers {
                let mut all = pod.containers.iter().map(|container| &container.resources);
                all.find_map(|own| Some(("container", item.problem(&own.requests, &own.limits)?, &own.site)))?
            } else {
                ("pod", item.problem(&pod.total(|own| &own.requests), &pod.total(|own| &own.limits))?, pod_site)
            };
            let value = format!("For each {subject}, the LimitRange {name} demands {problem}.");
            Some(Located { value, site: site.clone() })
        })
    }
}

impl LimitRangeItem {
    fn read(field: &Field) -> Self {
        let read = |key| quantity::read_map(&field.get(key));
        let mut default_limits = read("default");
        fill(&mut default_limits, &read("max"));
        let mut default_requests = read("defaultRequest");
        let mut implied_requests = Vec::new();
        for key in ["default", "max", "min"] {
            for (name, amount) in field.get(key).entries() {
                if !default_requests.contains_key(name)
                    && let Some(quantity) = Quantity::read(&amount)
                {
                    *default_requests.entry(name) = quantity;
                    if key != "min" {
                        implied_requests.push(amount.locate(name.to_owned()));
                    }
                }
            }
        }
        Self {
            is_for_containers: field.get("type").str() == "Container",
            default_limits,
            default_requests,
            implied_requests,
            min: read("min"),
            max: read("max"),
            max_ratio: read("maxLimitRequestRatio"),
        }
    }

    fn problem(&self, requests: &Quantities, limits: &Quantities) -> Option<String> {
        let too_small = self.min.iter().find(|&(name, min)| requests.get(name).is_none_or(|request| request < min));
        let too_large = self.max.iter().find(|&(name, max)| limits.get(name).is_none_or(|limit| limit > max));
        let too_far_apart = self.max_ratio.iter().find(|&(name, ratio)| {
            let [request, limit] = [requests, limits].map(|own| own.get(name).map_or(0.0, |amount| amount.as_f64()));
            request == 0.0 || limit == 0.0 || limit / request > ratio.as_f64()
        });
        Some(match (too_small, too_large, too_far_apart) {
            (Some((name, min)), ..) => format!("a {} request of at least {min}", words::code(name)),
            (_, Some((name, max)), _) => format!("a {} limit of at most {max}", words::code(name)),
            (.., Some((name, ratio))) => {
                format!("a {} limit of at most {} times the request", words::code(name), ratio.as_f64())
            }
            _ => return None,
        })
    }
}
