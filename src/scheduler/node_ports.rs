//! NodePorts: a host port serves one pod on each node.

use itertools::Itertools;

use super::framework::{Attempt, Cycle, Filter, Filters};
use super::node_info::NodeInfo;
use super::refusal::Refusal;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::{Needs, Pod};
use crate::kube::ports::DrawnPorts;

struct NodePorts<'a>(&'a Needs);

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &'a Pod) {
    if !pod.needs.host_ports.is_empty() || pod.needs.drawn_ports.is_some() {
        filters.push(Box::new(NodePorts(&pod.needs)));
    }
}

/// For how many more pods the range has numbers. Where they are drawn at random, that is an upper bound.
fn draws_left(drawn: &DrawnPorts, info: &NodeInfo) -> usize {
    let outside = info.ports.range(..*drawn.range.start()).count() + info.ports.range(drawn.range.end() + 1..).count();
    drawn.range.len().saturating_sub(info.drawn_ports + info.ports.len() - outside) / drawn.count
}

impl<'a> Filter<'a> for NodePorts<'a> {
    fn heading(&self, _: &Pod) -> String {
        let fixed = self.0.host_ports.iter().map(|port| port.value.to_string());
        let drawn = self.0.drawn_ports.iter().map(|drawn| words::count(drawn.count, "dynamic port"));
        format!("needs {} free", words::and(fixed.chain(drawn)))
    }

    fn refusal(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
        let info = &attempt.snapshot.infos[node];
        let mut wanted = self.0.host_ports.iter().map(|port| &port.value);
        let taken = wanted.find(|port| {
            info.ports.get(&port.number).is_some_and(|held| held.iter().any(|other| port.clashes_with(other)))
        });
        let is_exhausted = |drawn: &DrawnPorts| {
            info.drawn_ports + info.ports.len() + drawn.count > drawn.range.len() && draws_left(drawn, info) == 0
        };
        taken.map(Refusal::PortTaken).or(self
            .0
            .drawn_ports
            .as_deref()
            .is_some_and(is_exhausted)
            .then_some(Refusal::NoDrawnPorts))
    }

    fn cost(&self, _: &Attempt) -> usize {
        1 + 4 * self.0.host_ports.len()
    }

    fn room(&self, attempt: &Attempt<'_, 'a>, node: usize) -> Option<usize> {
        let drawn = self.0.drawn_ports.as_ref().filter(|_| self.0.host_ports.is_empty());
        Some(drawn.map_or(1, |drawn| draws_left(drawn, &attempt.snapshot.infos[node])))
    }

    fn check_stall(&self, cycle: &Cycle<'_, 'a>, findings: &mut Findings) {
        let refusal = cycle
            .candidates()
            .into_iter()
            .find_map(|node| cycle.refusals(node).exactly_one().ok().and(self.refusal(&cycle.attempt(), node)));
        let fixed = self.0.host_ports.iter().find(|port| refusal == Some(Refusal::PortTaken(&port.value)));
        if let Some(port) = fixed {
            let message = format!("The host port {} serves one pod on each node.", port.value);
            let cure = match cycle.pod() {
                pod if pod.is_daemon => "Choose a port that no other pod holds.",
                _ if port.site.path.contains("ontainers[") => Code::HostPortLimit.cure(),
                _ => "Use `portPolicy: Dynamic`, or add nodes.",
            };
            findings.add_with_cure(Code::HostPortLimit, &port.site, message, cure);
        } else if let (Some(drawn), Some(_)) = (&self.0.drawn_ports, refusal) {
            let message = format!(
                "With {} each, the {} numbers of the default range serve {} on a node.",
                words::count(drawn.count, "dynamic port"),
                words::number(drawn.range.len()),
                words::count(drawn.range.len() / drawn.count, "pod")
            );
            findings.add_with_cure(Code::HostPortLimit, &drawn.site, message, "Widen the port range, or add nodes.");
        }
    }
}
