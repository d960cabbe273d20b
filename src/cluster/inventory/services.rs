//! The Services that select a pod, which give it the scheduler's built-in spread.

use rustc_hash::FxHashMap;

use crate::answer::Run;
use crate::kube::LabelSelector;
use crate::kube::pod::Pod;
use crate::kube::service::Service;
use crate::scheduler;
use crate::store::Store;

/// By namespace, and by the key and value of the selector's last label.
pub struct Services<'a>(FxHashMap<[&'a str; 3], Vec<&'a Service>>);

impl<'a> Services<'a> {
    pub fn new(store: &'a Store) -> Self {
        let mut index: FxHashMap<[&str; 3], Vec<&Service>> = FxHashMap::default();
        for service in store.all::<Service>() {
            if let Some((key, value)) = service.selector.iter().last() {
                index.entry([&service.id.namespace, key, value]).or_default().push(service);
            }
        }
        Self(index)
    }

    /// `selector` is what the pod's controller adds.
    pub fn add_built_in_spread(&self, pod: &mut Pod, mut selector: LabelSelector, run: &mut Run) {
        /// Only this many that share a label are compared with a pod.
        const COMPARED: usize = 1000;
        if !pod.rules.spread.is_empty() {
            return;
        }
        let index: &FxHashMap<[&str; 3], Vec<&Service>> = &self.0;
        let lists = pod.labels.iter().filter_map(|(key, value)| index.get(&[&*pod.id.namespace, key, value]));
        let candidates = lists.flat_map(|list| list.iter().take(COMPARED));
        for service in candidates.filter(|service| pod.labels.includes(&service.selector)) {
            selector.match_labels.merge(&service.selector);
            run.uses([&*service.id]);
        }
        if !selector.is_empty() {
            let spread = scheduler::built_in_spread(&selector);
            // Pods that share their rules are judged together.
            if pod.rules.built_in_spread != spread {
                pod.rules_mut().built_in_spread = spread;
            }
        }
    }
}
