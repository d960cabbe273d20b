//! Why a controller gets no pod.

use std::sync::Arc;

use crate::base::source::{Identity, Located, Site};
use crate::base::words;

pub struct FailedCreate {
    /// As a clause: "the quota `team` is used up".
    pub limit: String,
    /// The API server's own reason, as the controller's FailedCreate event ends.
    pub event: Option<String>,
    pub site: Site,
    pub cure: &'static str,
}

const ADD_THE_CLASS: &str = "Correct the name, or apply the class too.";

impl FailedCreate {
    /// For a template that has an error of its own, at `problem` if that is known.
    pub(super) fn invalid(problem: Option<&Located<String>>, object: &Arc<Identity>) -> Self {
        Self {
            limit: "the API server refuses its pods".to_owned(),
            event: problem.map(|problem| words::without_backticks(&problem.value)),
            site: problem.map_or_else(|| object.site(), |problem| problem.site.clone()),
            cure: "Correct the template.",
        }
    }

    pub(super) fn no_priority_class(name: &str, site: &Site) -> Self {
        Self {
            limit: format!("the cluster has no PriorityClass {}", words::code(name)),
            event: Some(format!("no PriorityClass with name {} was found", words::clipped(name))),
            site: site.clone(),
            cure: ADD_THE_CLASS,
        }
    }

    pub(super) fn no_runtime_class(Located { value: name, site }: &Located<String>) -> Self {
        Self {
            limit: format!("the cluster has no RuntimeClass {}", words::code(name)),
            event: Some(format!("pod rejected: RuntimeClass \"{}\" not found", words::clipped(name))),
            site: site.clone(),
            cure: ADD_THE_CLASS,
        }
    }

    pub(super) fn pod_security(event: String, site: Site) -> Self {
        Self {
            limit: "its Namespace's Pod Security forbids its pods".to_owned(),
            event: Some(event),
            site,
            cure: "Keep to that level, or change the Namespace's `pod-security.kubernetes.io/enforce` label.",
        }
    }

    pub(super) fn claim_size(range: &Identity, event: String, site: Site) -> Self {
        Self {
            limit: format!("the LimitRange {} refuses a claim of that size", words::code(&range.name)),
            event: Some(event),
            site,
            cure: "Keep to its bounds, or change them.",
        }
    }

    pub(super) fn unstated(quota: &Identity, key: &str, container: &str, site: Site) -> Self {
        Self {
            limit: format!("the quota {} needs {} in every container", words::code(&quota.name), words::code(key)),
            event: Some(format!("failed quota: {}: must specify {key} for: {}", quota.name, words::clipped(container))),
            site,
            cure: "State it in this container, or give the namespace a LimitRange with a default.",
        }
    }

    /// `figures` are the event's amounts.
    pub(super) fn exceeded(quota: &Identity, key: &str, figures: &str, site: Site) -> Self {
        Self {
            limit: format!("the quota {} runs out of {}", words::code(&quota.name), words::code(key)),
            event: Some(format!("exceeded quota: {}, {figures}", quota.name)),
            site,
            cure: "Raise the quota, or ask for less.",
        }
    }
}
