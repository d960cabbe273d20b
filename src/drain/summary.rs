//! The headlines: of one node, and of all that are drained.

use itertools::Itertools;

use super::report::{BlockReason, Drain, DrainBlocker, DrainOutcome, DrainPlan, ServerCount, Wait};
use crate::answer::{Answer, Doubt, Headline, Observation, Titled, Verdict, stores_verdict};
use crate::base::words;
use crate::placement::report::MadeRoom;

impl Titled for Drain {
    fn title(&self) -> String {
        format!("Drain of {}", words::name(&self.node))
    }
}

impl Answer for Drain {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        ["Node", "default", &self.node]
    }

    fn question(&self) -> String {
        format!("whether {} drains", words::name(&self.node))
    }

    fn observe(&self, summary: &str) -> Observation {
        let is_fine = self.outcome == DrainOutcome::Drains && self.waits_at_end.is_empty();
        Observation::new((self.completes || is_fine) && self.stranded == 0, summary)
    }

    fn assumptions(&self) -> Vec<&'static str> {
        let assumptions = [
            Some("evicted pods stop at once, and their replacements become Ready"),
            (self.plan != DrainPlan::Alone).then_some("the cluster settles between one node and the next"),
            Some("a controller that is not pasted makes a copy of an evicted Pod"),
        ];
        assumptions.into_iter().flatten().collect()
    }
}

impl Drain {
    /// Whether other runs complete.
    fn is_bad_luck(&self) -> bool {
        self.luck.as_ref().is_some_and(|luck| luck.completing > 0)
    }
}

impl DrainBlocker {
    /// As a clause, without its arithmetic.
    fn clause(&self) -> String {
        let (name, pod) = (words::name(&self.name), self.pods.first().map_or("", |pod| words::name(pod)));
        match (self.reason, &self.cause) {
            (BlockReason::Budget, Some(Wait { pod: Some(pending), .. })) => {
                format!("the budget {name} keeps {pod} while {pending} is Pending")
            }
            (BlockReason::Budget, Some(_)) => format!("the budget {name} keeps {pod} while a replica is not Ready"),
            (BlockReason::Budget, None) => format!("the budget {name} allows no eviction"),
            (BlockReason::SeveralBudgets, _) => format!("several budgets select {pod}"),
            (BlockReason::Unmanaged, _) => format!("the Pod {pod} has no controller"),
            (BlockReason::Unreachable, _) => "it is unreachable, so its pods stay terminating".to_owned(),
        }
    }
}

fn why_blocked(blockers: &[DrainBlocker]) -> String {
    let mut clauses = blockers.iter().map(DrainBlocker::clause).dedup();
    let first = clauses.next().unwrap_or_default();
    match clauses.count() {
        0 => first,
        others => format!("{first}, with {}", words::count(others, "more blocker")),
    }
}

/// "2 pods waiting: CPU runs out".
fn left_waiting(waits: &[Wait], pods: usize) -> String {
    let limit = waits.first().map(|wait| format!(": {}", wait.limit)).unwrap_or_default();
    match waits {
        [Wait { pod: Some(name), pods: 1, .. }] => format!("{name} waiting{limit}"),
        _ => format!("{} waiting{limit}", words::count(pods, "pod")),
    }
}

fn left_at_end(drain: &Drain) -> String {
    left_waiting(&drain.waits_at_end, drain.waits_at_end.iter().map(|wait| wait.pods).sum())
}

pub fn of_node(drain: &Drain) -> String {
    let node = words::name(&drain.node);
    let [blocks, leaves] =
        if drain.is_bad_luck() && !drain.completes { ["can be", "can leave"] } else { ["is", "leaves"] };
    let answer = match drain.outcome {
        DrainOutcome::Blocked => format!("{node} {blocks} blocked: {}.", why_blocked(&drain.blockers)),
        DrainOutcome::LeavesWaiting if drain.completes => {
            format!(
                "{node} drains, and {} {} for a later step.",
                words::count(drain.waiting, "pod"),
                words::agree(drain.waiting, "waits", "wait")
            )
        }
        DrainOutcome::LeavesWaiting => {
            format!("{node} drains, but {leaves} {}.", left_waiting(&drain.waits, drain.waiting))
        }
        DrainOutcome::Drains if !drain.waits_at_end.is_empty() => {
            format!("{node} drains, but deleting it {leaves} {}.", left_at_end(drain))
        }
        DrainOutcome::Drains if drain.evicted == 0 => format!("{node} has nothing to evict."),
        DrainOutcome::Drains => format!(
            "{node} drains, and {} {}.",
            words::count(drain.evicted, "pod"),
            words::agree(drain.evicted, "leaves", "leave")
        ),
    };
    answer + &cost(std::slice::from_ref(drain))
}

/// What these drains, in their order, take beyond moving pods. It starts with a space, or is empty.
pub fn cost(drains: &[Drain]) -> String {
    let (mut room, mut evicted) = (MadeRoom::default(), ServerCount::default());
    drains.iter().for_each(|own| room.add(&own.made_room));
    for servers in drains.iter().flat_map(|own| &own.game_servers) {
        evicted.matches += servers.evicted.matches;
        evicted.unknown += servers.evicted.unknown;
    }
    let how = room.clause();
    let left = match drains.last().map_or(0, |last| last.stranded) {
        0 => String::new(),
        pods => format!(", which leaves {} without a node", words::count(pods, "pod")),
    };
    let mut failed_jobs = drains.iter().flat_map(|own| &own.failed_jobs);
    let jobs = failed_jobs.next().map(|first| match failed_jobs.count() {
        0 => format!(" The Job {} fails.", words::name(first)),
        others => format!(" The Job {} fails, and {} more.", words::name(first), words::number(others)),
    });
    let sentences = [
        (!how.is_empty()).then(|| format!(" The pods get their room{how}{left}.")),
        matches(evicted).map(|matches| format!(" It ends {matches}.")),
        jobs,
    ];
    sentences.into_iter().flatten().collect()
}

/// "3 matches", or "up to 5 matches" where states are not known. None for none.
pub fn matches(ServerCount { matches, unknown, .. }: ServerCount) -> Option<String> {
    let (most, bound) = (matches + unknown, if unknown > 0 { "up to " } else { "" });
    (most > 0).then(|| format!("{bound}{} {}", words::number(most), words::agree(most, "match", "matches")))
}

/// For a drain or an upgrade, whose last entry tells how it ends.
pub fn of_plan(section: &[Drain]) -> String {
    let Some(last) = section.last() else { return String::new() };
    let (noun, node, is_luck) = (last.plan.noun(), words::name(&last.node), last.is_bad_luck());
    let all = if last.planned == 1 { node.to_owned() } else { words::count(last.planned, "node") };
    let answer = match last.outcome {
        DrainOutcome::Blocked => {
            let place = if last.planned > 1 {
                format!(", node {} of {}", words::number(section.len()), words::number(last.planned))
            } else {
                String::new()
            };
            format!(
                "The {noun} {} at {node}{place}: {}.",
                if is_luck { "can block" } else { "blocks" },
                why_blocked(&last.blockers)
            )
        }
        _ if !last.completes => {
            format!(
                "The {noun} of {all} ends, but {} {}.",
                if is_luck { "can leave" } else { "leaves" },
                left_at_end(last)
            )
        }
        _ => match section.iter().map(|own| own.waiting).max().unwrap_or(0) {
            _ if last.stranded > 0 => format!("The {noun} of {all} finishes."),
            0 => format!("The {noun} of {all} finishes, and no pod waits."),
            most => {
                format!("The {noun} of {all} finishes, with up to {} waiting on the way.", words::count(most, "pod"))
            }
        },
    };
    answer + &cost(section)
}

fn of_lone_drains(section: &[Drain]) -> String {
    let those = |outcome| section.iter().filter(move |own: &&Drain| own.outcome == outcome);
    let [blocked, waiting] = [DrainOutcome::Blocked, DrainOutcome::LeavesWaiting].map(|outcome| those(outcome).count());
    let of_all = |count: usize| match count == section.len() {
        true => format!("Each of the {}", words::count(count, "node")),
        false => format!("{} of {}", words::number(count), words::count(section.len(), "node")),
    };
    let is_singular = |count: usize| if count == section.len() { 1 } else { count };
    match (those(DrainOutcome::Blocked).next(), those(DrainOutcome::LeavesWaiting).next()) {
        _ if section.len() == 1 => section[0].as_simulated().0.to_owned(),
        (Some(first), _) if blocked == 1 => first.as_simulated().0.to_owned(),
        (Some(first), _) => {
            let is = words::agree(is_singular(blocked), "is", "are");
            format!(
                "{} {is} blocked. On {}, {}.",
                of_all(blocked),
                words::name(&first.node),
                why_blocked(&first.blockers)
            )
        }
        (_, Some(first)) if waiting == 1 => first.as_simulated().0.to_owned(),
        (_, Some(first)) => {
            let leave = words::agree(is_singular(waiting), "leaves", "leave");
            let limit = first.waits.first().map(|wait| format!(": {}", wait.limit)).unwrap_or_default();
            format!("{} {leave} pods waiting when drained{limit}.", of_all(waiting))
        }
        (None, None) => {
            let costly = section.iter().filter(|own| !cost(std::slice::from_ref(own)).is_empty());
            let costly = costly.min_by_key(|own| own.stranded == 0);
            let example = costly.map(|own| format!(" {}", own.as_simulated().0)).unwrap_or_default();
            format!("{} can be drained.{example}", of_all(section.len()))
        }
    }
}

/// The first drain after which a preempted pod stays without a node.
pub fn stranding(section: &[Drain]) -> Option<&Drain> {
    endings(section).iter().find(|own| own.stranded > 0)
}

/// Each lone drain, or else the last of the plan.
pub fn endings(section: &[Drain]) -> &[Drain] {
    match section {
        [.., last] if last.plan != DrainPlan::Alone => std::slice::from_ref(last),
        all => all,
    }
}

/// Of the whole section. None if it is empty.
pub fn headline(section: &[Drain]) -> Option<Headline> {
    let last = section.last()?;
    let (question, text, deciding) = match last.plan {
        DrainPlan::Alone => {
            // One node that surely fails settles it.
            let worst = section.iter().map(|own| own.verdict).min()?;
            let deciding = section.iter().filter(|own| own.verdict == worst).collect_vec();
            ("whether each node can be drained".to_owned(), of_lone_drains(section), deciding)
        }
        plan => (format!("whether the {} finishes", plan.noun()), of_plan(section), vec![last]),
    };
    let seen = Observation::new(section.iter().all(|own| own.completes) && stranding(section).is_none(), text);
    let is_open = deciding[0].verdict == Verdict::Unknown;
    let doubts = deciding.iter().flat_map(|own| own.headline().doubts).unique_by(|doubt| doubt.code);
    let accepted = deciding[0].unchecked.iter().filter(|doubt| !doubt.is_decisive).cloned();
    let doubts: Vec<Doubt> = doubts.chain(accepted).collect();
    let seen = if is_open { seen.either_way() } else { seen };
    Some(Headline::new(&question, seen, &doubts).assuming(last.assumptions()))
}
