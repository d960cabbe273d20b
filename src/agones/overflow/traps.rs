//! Overflow that Agones accepts, but that is probably not what was meant.

use itertools::Itertools;

use super::marking::{Marking, RequestCandidates};
use crate::agones::fleet::{AllocationOverflow, GameServerSet};
use crate::agones::server::GameServerState;
use crate::agones::servers::Servers;
use crate::answer::{Direction, Doubt};
use crate::base::source::Located;
use crate::base::{Ordered, words};
use crate::diagnostic::{Code, Findings};
use crate::kube::meta;

pub fn check_set(set: &GameServerSet, findings: &mut Findings) {
    let group = set.group;
    let marks = &group.overflow;
    if let Some(fleet) = set.fleet
        && fleet.id.key() == set.ordered.id.key()
        && fleet.overflow.value != marks.value
    {
        let kept = if marks.value.is_some() {
            "keeps its own, different `allocationOverflow`"
        } else {
            "has no `allocationOverflow`, and marks nothing"
        };
        findings.add(
            Code::OverflowNotCopied,
            &fleet.overflow.site,
            format!("This does not reach the running set {}, which {kept}.", words::code(&group.id.name)),
        );
    }
    let Some(overflow) = &marks.value else { return };
    if let Some(problem) = problem_of(overflow) {
        findings.add(
            Code::OverflowRefusedMarks,
            &marks.site,
            format!("{problem} The set is accepted, but marking a server will fail."),
        );
    }
    if overflow.matches(&group.new_server.labels, &group.new_server.annotations) {
        let empty = overflow.labels.is_empty() && overflow.annotations.is_empty();
        let cause = if empty { "This is empty" } else { "The template already carries these marks" };
        findings.add(
            Code::OverflowAlreadyMatches,
            &marks.site,
            format!("{cause}, so every server counts as marked already, and none is changed."),
        );
    }
    if !set.ordered.is_packed() {
        let message = "Without `scheduling: Packed`, overflow ignores nodes, and after any priorities marks the oldest \
            servers first.";
        findings.add(Code::OverflowMarksOldest, &set.ordered.scheduling.site, message);
    }
}

fn problem_of(marks: &AllocationOverflow) -> Option<String> {
    let in_labels = marks.labels.iter().find_map(|(key, value)| meta::label_problem(key, value));
    in_labels.or_else(|| marks.annotations.iter().find_map(|(key, value)| meta::annotation_problem(key, value)))
}

/// The traps by which other servers may be marked than the answer names.
pub fn doubts(marking: &Marking) -> Vec<Doubt> {
    let site = &marking.set.group.overflow.site;
    let doubt = |code, site, text| Doubt::new(code, Direction::Either, site, text);
    let refused = problem_of(marking.marks).filter(|_| marking.to_mark > 0);
    let doubts = [
        refused.map(|_| doubt(Code::OverflowRefusedMarks, site, "the API server refuses these marks")),
        marked_after_shutdown(marking).map(|_| doubt(Code::OverflowRace, site, "two controllers race")),
        stale_count(marking)
            .map(|count| doubt(Code::StaleStatus, &count.site, "its status does not match the pasted servers")),
    ];
    doubts.into_iter().flatten().collect()
}

pub fn check_marking(marking: &Marking, findings: &mut Findings) {
    let group = marking.set.group;
    let site = &group.overflow.site;
    // Marks that the template carries have their finding from `check_set`.
    let is_in_template = marking.marks.matches(&group.new_server.labels, &group.new_server.annotations);
    if !is_in_template && marking.rest.is_empty() && marking.matched.len() > marking.overflow() {
        let message = "Every Allocated server already carries these marks, so scaling down marks none.";
        findings.add(Code::OverflowAlreadyMatches, site, message);
    }
    check_deleted_servers(marking, findings);
    if let Some(others) = marked_after_shutdown(marking) {
        let message = format!(
            "If the Ready servers shut down first, Agones marks {} instead. It depends on which controller runs first.",
            words::and(marking.servers.names(&others))
        );
        findings.add(Code::OverflowRace, site, message);
    }
    check_status(marking, findings);
}

fn check_deleted_servers(marking: &Marking, findings: &mut Findings) {
    let servers = marking.servers;
    let unmarked = &marking.rest[marking.to_mark..];
    if marking.overflow() == 0 || !unmarked.iter().any(|&index| servers[index].is_live()) {
        return;
    }
    for &index in marking.marked().iter().chain(&marking.matched) {
        if let Some(deleting) = &servers[index].deleting {
            let message = "This server is being deleted, yet uses up a mark. A live one stays unmarked.";
            findings.add(Code::OverflowMarksDeleted, deleting, message);
        }
    }
}

/// The status's `allocatedReplicas`, if the pasted members say otherwise.
fn stale_count<'m>(marking: &'m Marking) -> Option<&'m Located<i64>> {
    let reported = marking.set.group.reported.as_ref()?.allocated.as_ref()?;
    (!marking.set.members.is_empty() && reported.value != marking.allocated as i64).then_some(reported)
}

fn check_status(marking: &Marking, findings: &mut Findings) {
    let set = marking.set;
    let Some(reported) = stale_count(marking) else { return };
    let too_many =
        reported.value.saturating_sub(set.replicas as i64) > (marking.matched.len() + marking.rest.len()) as i64;
    let risk = if too_many { " Asked for more marks than there are servers, Agones' sync can panic." } else { "" };
    let message = format!(
        "The status says {}, but the input has {}. The members were counted.{risk}",
        reported.value,
        words::count(marking.allocated, "live Allocated member")
    );
    findings.add(Code::StaleStatus, &reported.site, message);
}

/// What the marks of all its namespace's sets do to one request.
pub fn check_request(
    candidates: &RequestCandidates,
    markings: &[&Marking],
    servers: &Servers,
    findings: &mut Findings,
) {
    let RequestCandidates { request, count } = *candidates;
    let mut left = count;
    let mut still_picked = Vec::new();
    let marked = markings
        .iter()
        .flat_map(|marking| marking.marked().iter().chain(&marking.matched).map(move |&index| (marking, index)));
    // One server can be a Fleet's by its label, and an unrelated set's by its owner.
    for (marking, index) in marked.unique_by(|&(_, index)| index) {
        let server = &servers[index];
        let stays = request.could_pick(server, &marking.after(server));
        left = left + usize::from(stays) - usize::from(request.could_pick(server, &server.status));
        if stays && marking.overflow() > 0 {
            still_picked.push(server.name());
        }
    }
    if count > 0 && left == 0 {
        let message = format!(
            "This request has {} now, and none once the overflow marks are on. It fails from then on.",
            words::count(count, "candidate")
        );
        findings.add(Code::NoCandidatesLeft, &request.id.site(), message);
    }
    if !still_picked.is_empty() {
        let message =
            format!("This request can still send new matches to {}, though marked.", words::and(still_picked));
        findings.add(Code::MarkedStillPicked, &request.id.site(), message);
    }
}

/// Whom the set marks if its Ready members, all surplus when there is overflow, are gone first; None if the same.
fn marked_after_shutdown(marking: &Marking) -> Option<Vec<usize>> {
    let servers = marking.servers;
    if marking.to_mark == 0 || !marking.set.ordered.is_packed() {
        return None;
    }
    let mut counts = servers.counts.clone();
    for &member in marking.set.members.iter().filter(|&&member| servers[member].is(GameServerState::Ready)) {
        counts[servers.node_of[member]].ready -= 1;
    }
    let mut others = marking.order.with_counts(&counts).sorted(marking.rest.iter().copied());
    others.truncate(marking.to_mark);
    others.iter().ordered().ne(marking.marked().iter().ordered()).then_some(others)
}
