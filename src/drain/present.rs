//! Drains as text and as tables.

use std::cmp::Reverse;

use itertools::Itertools;

use super::report::{BlockReason, Drain, DrainBlocker, DrainFix, DrainPlan, Wait};
use super::scale_down::present::{scale_down_summary, scale_down_table};
use super::summary;
use crate::answer::{Cell, Outline, Row, Table};
use crate::base::{Ordered, words};

/// Of lone drains, this many are told in full.
const DETAILED: usize = 3;
/// Of one drain's blockers, and of the workloads that wait after it.
const TOLD: usize = 4;

/// What each managed service does about a drain that a budget blocks.
pub const CLOUDS: &str = "GKE waits an hour, and then evicts by force. EKS fails the update after 15 minutes, unless it \
    is forced. AKS stops it after 30 minutes by default.";

/// One thing that holds a drain up, with what lies behind it.
pub struct DrainHoldUp<'d> {
    /// The blocker first, and then its cause.
    pub sentences: Vec<String>,
    /// Each after whose words it is.
    pub quotes: Vec<(&'static str, &'d str)>,
    /// None where pods only wait.
    pub blocker: Option<&'d DrainBlocker>,
}

fn stop_of_wait(wait: &Wait) -> DrainHoldUp<'_> {
    let who = match &wait.pod {
        Some(pod) if wait.pods == 1 => format!("{} is Pending", words::code(pod)),
        _ => format!(
            "{} of {} {} not serve",
            words::count(wait.pods, "replica"),
            words::code(&wait.workload),
            words::agree(wait.pods, "does", "do")
        ),
    };
    let reason = if wait.pod.is_some() { format!(" {}", wait.reason) } else { String::new() };
    let quotes = wait.event.as_deref().map(|event| ("Kubernetes says", event));
    DrainHoldUp {
        sentences: vec![format!("{who}, because {}.{reason}", wait.limit)],
        quotes: quotes.into_iter().collect(),
        blocker: None,
    }
}

fn stop_of_blocker(blocker: &DrainBlocker) -> DrainHoldUp<'_> {
    let (sentences, quotes) =
        blocker.cause.as_ref().map(stop_of_wait).map(|own| (own.sentences, own.quotes)).unwrap_or_default();
    let own_quote = blocker.kubectl.as_deref().map(|text| ("kubectl says", text));
    DrainHoldUp {
        sentences: [blocker.summary.clone()].into_iter().chain(sentences).collect(),
        quotes: own_quote.into_iter().chain(quotes).collect(),
        blocker: Some(blocker),
    }
}

/// The first few of them.
pub fn stops(drain: &Drain) -> Vec<DrainHoldUp<'_>> {
    let waits = match drain.plan {
        _ if !drain.blockers.is_empty() => &[][..],
        DrainPlan::Alone => &drain.waits,
        _ => &drain.waits_at_end,
    };
    drain.blockers.iter().map(stop_of_blocker).chain(waits.iter().map(stop_of_wait)).take(TOLD).collect()
}

/// What follows if nothing is done.
pub fn notes(drain: &Drain) -> Vec<String> {
    let has_budget =
        drain.blockers.iter().any(|own| matches!(own.reason, BlockReason::Budget | BlockReason::SeveralBudgets));
    let held = drain.game_servers.as_ref().filter(|own| own.held.servers > 0).map(|own| {
        let servers = words::count(own.held.servers, "game server");
        let in_use = summary::matches(own.held).unwrap_or_else(|| "no match".to_owned());
        format!("{servers} with {in_use} {} the node.", words::agree(own.held.servers, "holds", "hold"))
    });
    let forced = drain.game_servers.as_ref().filter(|own| own.forced.servers > 0).map(|own| {
        let ended = summary::matches(own.forced).unwrap_or_else(|| "no match".to_owned());
        format!("Forcing the {} would end {ended}.", drain.plan.noun())
    });
    let luck = drain.luck.as_ref().filter(|luck| luck.completing > 0 && !drain.completes).map(|luck| {
        format!("It completes in {} of {} runs, with other orders and other draws.", luck.completing, luck.runs)
    });
    let servers = Some([held, forced].into_iter().flatten().join(" ")).filter(|text| !text.is_empty());
    [servers, luck, has_budget.then(|| CLOUDS.to_owned())].into_iter().flatten().collect()
}

/// The drains to tell in full: the end of a plan, or of lone ones the first with each trouble.
pub fn troubled(section: &[Drain]) -> Vec<&Drain> {
    let cause = |drain: &&'_ Drain| {
        let blockers = drain.blockers.iter().map(DrainBlocker::qualified_name);
        let waits = drain.waits.iter().filter(|_| drain.blockers.is_empty()).map(|own| own.workload.clone());
        blockers.chain(waits).collect_vec()
    };
    let failing =
        summary::endings(section).iter().filter(|own| !own.completes).ordered_by_key(|own| Reverse(own.outcome));
    failing.unique_by(cause).take(DETAILED).collect()
}

/// Those of a plan in their order, and lone ones with the worst first.
pub fn table(section: &[Drain]) -> Table {
    let row =
        |own: &Drain| Row::at(&own.location, vec![Cell::text(&own.node), Cell::verdict(own.verdict, &own.summary)]);
    let is_sorted = section.len() > Outline::ROWS || section.first().is_some_and(|own| own.plan == DrainPlan::Alone);
    let rows = section.iter().ordered_by_key(|own| Reverse(is_sorted.then_some(own.outcome))).map(row);
    Table::new(["Node", "Drain"], rows.collect())
}

/// Where nothing has asked, and no budget has a say, the losses of the placement tell as much.
pub fn is_of_interest(section: &[Drain]) -> bool {
    let matters = |own: &Drain| own.plan != DrainPlan::Alone || !own.blockers.is_empty() || !own.budgets.is_empty();
    section.iter().any(|own| own.is_asked_for || matters(own))
}

pub(super) fn outline(section: &[Drain], outline: &mut Outline) {
    let Some((first, headline)) = section.first().zip(summary::headline(section)) else { return };
    if !is_of_interest(section) || (outline.is_about_change && !first.is_asked_for) {
        return;
    }
    let heading = match first.plan {
        DrainPlan::Alone => "Draining each node alone",
        DrainPlan::Drain => "Drain",
        DrainPlan::Upgrade => "Node upgrade without a surge node",
        DrainPlan::SurgeUpgrade => "Node upgrade with a surge node",
    };
    outline.answer(heading.to_owned(), headline);
    let mut told = Vec::new();
    for drain in troubled(section) {
        let place =
            if first.plan == DrainPlan::Alone { format!("On {}: ", words::code(&drain.node)) } else { String::new() };
        for DrainHoldUp { sentences, quotes, .. } in stops(drain) {
            outline.text(place.clone() + &sentences.join(" "));
            quotes.into_iter().for_each(|(who, text)| outline.text(format!("{who}: {text}")));
        }
        let fixes = drain.fixes.iter().map(|DrainFix { text, result, .. }| format!("Fix: {text}. {result}"));
        for line in notes(drain).into_iter().chain(fixes) {
            if !told.contains(&line) {
                told.push(line.clone());
                outline.text(line);
            }
        }
    }
    if section.len() > 1 {
        outline.table(table(section));
    }
    if let Some(summary) = scale_down_summary(section) {
        outline.heading("Which nodes could go");
        outline.summary(summary);
        outline.table(scale_down_table(section));
    }
}
