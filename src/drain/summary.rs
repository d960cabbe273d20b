//! The headlines: of one node, and of all that are drained.

use itertools::Itertools;

use super::report::{BlockReason, Drain, DrainBlocker, DrainOutcome, DrainPlan, ServerCount, Wait};
use crate::answer::{Answer, Doubt, Headline, Observation, Summary, Titled, Verdict, stores_verdict};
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

    fn observe(&self, summary: Summary) -> Observation {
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

/// "`opening` 2 pods waiting: CPU runs out."
fn left_waiting(opening: &str, waits: &[Wait], pods: usize) -> Summary {
    let claim = match waits {
        [Wait { pod: Some(name), pods: 1, .. }] => format!("{opening} {name} waiting"),
        _ => format!("{opening} {} waiting", words::count(pods, "pod")),
    };
    because_of_waits(&claim, waits)
}

fn because_of_waits(claim: &str, waits: &[Wait]) -> Summary {
    waits.first().map_or_else(|| format!("{claim}.").into(), |wait| Summary::because(claim, &wait.limit))
}

fn left_at_end(opening: &str, drain: &Drain) -> Summary {
    left_waiting(opening, &drain.waits_at_end, drain.waits_at_end.iter().map(|wait| wait.pods).sum())
}

pub fn of_node(drain: &Drain) -> Summary {
    let node = words::name(&drain.node);
    let [blocks, leaves] =
        if drain.is_bad_luck() && !drain.completes { ["can be", "can leave"] } else { ["is", "leaves"] };
    let pods = |count: usize, one, many| format!("{} {}", words::count(count, "pod"), words::agree(count, one, many));
    let answer = match drain.outcome {
        DrainOutcome::Blocked => Summary::because(&format!("{node} {blocks} blocked"), &why_blocked(&drain.blockers)),
        DrainOutcome::LeavesWaiting if drain.completes => {
            format!("{node} drains, and {} for a later step.", pods(drain.waiting, "waits", "wait")).into()
        }
        DrainOutcome::LeavesWaiting => {
            left_waiting(&format!("{node} drains, but {leaves}"), &drain.waits, drain.waiting)
        }
        DrainOutcome::Drains if !drain.waits_at_end.is_empty() => {
            left_at_end(&format!("{node} drains, but deleting it {leaves}"), drain)
        }
        DrainOutcome::Drains if drain.evicted == 0 => format!("{node} has nothing to evict.").into(),
        DrainOutcome::Drains => format!("{node} drains, and {}.", pods(drain.evicted, "leaves", "leave")).into(),
    };
    with_cost(answer, std::slice::from_ref(drain))
}

/// A pod that stays without a node is worse news than that the drain ends.
fn with_cost(answer: Summary, drains: &[Drain]) -> Summary {
    let stranded = drains.last().filter(|last| last.stranded > 0 && last.completes).map(|last| {
        let pods = words::count(last.stranded, "preempted pod");
        format!(
            "Draining {} leaves {pods} without a node.",
            if drains.len() > 1 { "them" } else { words::name(&last.node) }
        )
        .into()
    });
    Summary::of([stranded, Some(answer)]).and(cost(drains))
}

/// What these drains, in their order, take beyond moving pods.
pub fn cost(drains: &[Drain]) -> Vec<String> {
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
        0 => format!("The Job {} fails.", words::name(first)),
        others => format!("The Job {} fails, and {} more.", words::name(first), words::number(others)),
    });
    let sentences = [
        (!how.is_empty()).then(|| format!("The pods get their room{how}{left}.")),
        matches(evicted).map(|matches| format!("It ends {matches}.")),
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
pub fn of_plan(section: &[Drain]) -> Summary {
    let Some(last) = section.last() else { return Summary::default() };
    let (noun, node, is_luck) = (last.plan.noun(), words::name(&last.node), last.is_bad_luck());
    let all = if last.planned == 1 { node.to_owned() } else { words::count(last.planned, "node") };
    let answer = match last.outcome {
        DrainOutcome::Blocked => {
            let place = if last.planned > 1 {
                format!(", node {} of {}", words::number(section.len()), words::number(last.planned))
            } else {
                String::new()
            };
            let blocks = if is_luck { "can block" } else { "blocks" };
            Summary::because(&format!("The {noun} {blocks} at {node}{place}"), &why_blocked(&last.blockers))
        }
        _ if !last.completes => left_at_end(
            &format!("The {noun} of {all} ends, but {}", if is_luck { "can leave" } else { "leaves" }),
            last,
        ),
        _ => Summary::from(match section.iter().map(|own| own.waiting).max().unwrap_or(0) {
            _ if last.stranded > 0 => format!("The {noun} of {all} finishes."),
            0 => format!("The {noun} of {all} finishes, and no pod waits."),
            most => {
                format!("The {noun} of {all} finishes, with up to {} waiting on the way.", words::count(most, "pod"))
            }
        }),
    };
    with_cost(answer, section)
}

fn of_lone_drains(section: &[Drain]) -> Summary {
    let those = |outcome| section.iter().filter(move |own: &&Drain| own.outcome == outcome);
    let [blocked, waiting] = [DrainOutcome::Blocked, DrainOutcome::LeavesWaiting].map(|outcome| those(outcome).count());
    let of_all = |count: usize| match count == section.len() {
        true => format!("Each of the {}", words::count(count, "node")),
        false => format!("{} of {}", words::number(count), words::count(section.len(), "node")),
    };
    let is_singular = |count: usize| if count == section.len() { 1 } else { count };
    match (those(DrainOutcome::Blocked).next(), those(DrainOutcome::LeavesWaiting).next()) {
        _ if section.len() == 1 => section[0].as_simulated(),
        (Some(first), _) if blocked == 1 => first.as_simulated(),
        (Some(first), _) => {
            let is = words::agree(is_singular(blocked), "is", "are");
            let example = format!("On {}, {}.", words::name(&first.node), why_blocked(&first.blockers));
            Summary::from(format!("{} {is} blocked.", of_all(blocked))).and([example])
        }
        (_, Some(first)) if waiting == 1 => first.as_simulated(),
        (_, Some(first)) => {
            let leave = words::agree(is_singular(waiting), "leaves", "leave");
            because_of_waits(&format!("{} {leave} pods waiting when drained", of_all(waiting)), &first.waits)
        }
        (None, None) => {
            let costly = section.iter().filter(|own| !cost(std::slice::from_ref(own)).is_empty());
            let costly = costly.min_by_key(|own| own.stranded == 0).map(Drain::as_simulated);
            let all = Some(format!("{} can be drained.", of_all(section.len())).into());
            Summary::of(if stranding(section).is_some() { [costly, all] } else { [all, costly] })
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
