//! NodePorts: a host port serves one pod on each node.

use super::framework::{Cycle, CycleState, Filter, Filters};
use super::node_info::NodeInfo;
use super::refusal::Refusal;
use crate::base::source::{Located, Site};
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::kube::pod::Pod;
use crate::kube::ports::{DrawnPorts, HostPort};

struct NodePorts<'a> {
    fixed: &'a [Located<HostPort>],
    drawn: Option<&'a DrawnPorts>,
}

pub fn add_filter<'a>(filters: &mut Filters<'a>, pod: &'a Pod) {
    if !pod.needs.host_ports.is_empty() || pod.needs.drawn_ports.is_some() {
        filters.push(Box::new(NodePorts { fixed: &pod.needs.host_ports, drawn: pod.needs.drawn_ports.as_deref() }));
    }
}

/// For how many more pods the range has numbers. Where they are drawn at random, that is an upper bound.
fn draws_left(drawn: &DrawnPorts, info: &NodeInfo) -> usize {
    let outside = info.ports.range(..*drawn.range.start()).count() + info.ports.range(drawn.range.end() + 1..).count();
    drawn.range.len().saturating_sub(info.drawn_ports + info.ports.len() - outside) / drawn.count
}

/// Otherwise it is one of a GameServer's own `ports`.
fn is_of_container(site: &Site) -> bool {
    site.path.contains("containers[") || site.path.contains("initContainers[")
}

impl<'a> Filter<'a> for NodePorts<'a> {
    fn heading(&self, _: &Pod) -> String {
        let fixed = self.fixed.iter().map(|port| port.value.to_string());
        let drawn = self.drawn.iter().map(|drawn| words::count(drawn.count, "dynamic port"));
        format!("needs {} free", words::and(fixed.chain(drawn)))
    }

    fn refusal(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<Refusal<'a>> {
        let info = &attempt.snapshot.infos[node];
        let mut wanted = self.fixed.iter().map(|port| &port.value);
        let taken = wanted.find(|port| {
            info.ports.get(&port.number).is_some_and(|held| held.iter().any(|other| port.clashes_with(other)))
        });
        if let Some(port) = taken {
            return Some(Refusal::PortTaken(port));
        }
        let drawn = self.drawn?;
        // This bound spares most nodes the count of the ports in the range.
        let is_nearly_full = info.drawn_ports + info.ports.len() + drawn.count > drawn.range.len();
        (is_nearly_full && draws_left(drawn, info) == 0).then_some(Refusal::NoDrawnPorts)
    }

    fn cost(&self, _: &CycleState) -> usize {
        1 + 4 * self.fixed.len()
    }

    fn room(&self, attempt: &CycleState<'_, 'a>, node: usize) -> Option<usize> {
        Some(match self.drawn {
            Some(drawn) if self.fixed.is_empty() => draws_left(drawn, &attempt.snapshot.infos[node]),
            _ => 1,
        })
    }

    fn check_stall(&self, cycle: &Cycle<'_, 'a>, findings: &mut Findings) {
        let sole_refusal = |node: usize| {
            if cycle.is_decided_by(self, node) { self.refusal(&cycle.attempt(), node) } else { None }
        };
        let Some(refusal) = cycle.candidates().into_iter().find_map(sole_refusal) else { return };
        let fixed = self.fixed.iter().find(|port| refusal == Refusal::PortTaken(&port.value));
        if let Some(port) = fixed {
            let message = format!("The host port {} serves one pod on each node.", port.value);
            let cure = match cycle.pod() {
                pod if pod.is_daemon => "Choose a port that no other pod holds.",
                _ if is_of_container(&port.site) => Code::HostPortLimit.cure(),
                _ => "Use `portPolicy: Dynamic`, or add nodes.",
            };
            findings.add_with_cure(Code::HostPortLimit, &port.site, message, cure);
        } else if let Some(drawn) = self.drawn {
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
