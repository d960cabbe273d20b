//! The change in outcomes between two inputs, under each of their Scenarios.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::document;
use super::omissions::Manifests;
use crate::agones::scaling::rollouts::{FleetRollout, Templates};
use crate::analyze::{self, Options};
use crate::answer::{
    Block, Difference, Effect, FactValue, Facts, Harm, Outline, Ranked, Run, Summary, Titled, Verdict, finding_aspect,
    markdown,
};
use crate::base::{apply, exchanged, words};
use crate::diagnostic::Code;
use crate::drain::{self, Drain};
use crate::input::{File, World};
use crate::limits;
use crate::report::{Expected, Report};
use crate::scenario::Scenario;
use crate::scenario::guard::Guard;
use crate::simulate::{Cache, FEATURES, Simulator};

/// One side of a comparison.
pub struct Outcomes {
    pub report: Report,
    /// By the Scenario's name, with the followed one first.
    by_scenario: IndexMap<String, Facts>,
    /// Those that are past a limit.
    scenarios_left_out: usize,
    /// Those of the followed one.
    what_ifs: Vec<String>,
    has_secrets: bool,
    templates: Templates,
    manifests: Manifests,
}

impl Outcomes {
    pub fn of(files: &[File], options: &Options) -> Self {
        let mut world = options.world(files);
        // A plan has no facts to compare.
        world.store.defers_long_work = true;
        Self::in_world(&world, options, &mut Cache::default())
    }

    pub(super) fn in_world(world: &World, options: &Options, cache: &mut Cache) -> Self {
        let report = analyze::report(world, options, cache);
        let followed = Scenario::followed(&world.store, options.scenario.as_deref());
        let mut facts = section_facts(&report);
        if let Some(what_if) = followed.what_if::<Drain>().filter(|_| report.drains.is_empty()) {
            drain::add_unasked_facts(&world.store, what_if, &mut facts);
        }
        let mut by_scenario = IndexMap::from([(report.scenario.clone().unwrap_or_default(), facts)]);
        let scenarios = world.store.all::<Scenario>();
        let guard = Guard { scenarios: &scenarios, gaps: &world.gaps, allowed: &options.allow };
        let mut simulator = Simulator::new(&world.store, cache);
        let others =
            scenarios.iter().copied().take(limits::SCENARIOS).filter(|own| !by_scenario.contains_key(own.name()));
        guard.simulate_each(&others.collect_vec(), &mut simulator, Run::default, |scenario, outcome| {
            by_scenario.extend(outcome.map(|own| (scenario.name().to_owned(), section_facts(&own.sections))));
        });
        let scenarios_left_out = scenarios.len().saturating_sub(by_scenario.len());
        let what_ifs = followed.what_ifs.iter().map(ToString::to_string).collect();
        let has_secrets = world.identities().any(|id| &*id.kind == "Secret");
        Self {
            report,
            by_scenario,
            scenarios_left_out,
            what_ifs,
            has_secrets,
            templates: Templates::of(&world.store),
            manifests: Manifests::of(world),
        }
    }
}

fn section_facts(report: &Report) -> Facts {
    let mut facts = Facts::default();
    for feature in FEATURES {
        feature.facts(report, &mut facts);
    }
    facts
}

/// What a Report says whichever Scenario it follows.
fn general_facts(report: &Report) -> Facts {
    let mut facts = Facts::default();
    facts.about("Scenarios".to_owned());
    for name in report.scenarios.iter().filter(|name| !name.is_empty()) {
        facts.add(format!("the Scenario {}", words::code(name)), FactValue::Present("present".to_owned()));
    }
    facts.about("Expectations".to_owned());
    for Expected { scenario, claim, verdict, actual, .. } in &report.expectations {
        let under = if scenario.is_empty() { String::new() } else { format!(", in {}", words::code(scenario)) };
        let value = FactValue::Text(match verdict {
            Verdict::Unknown => actual.clone(),
            _ => format!("{}, {actual}", verdict.as_str()),
        });
        let aspect = format!("{claim}{under}");
        // Between failing and unknown, neither is the better.
        facts.rate(&aspect, value, Harm::FailedExpectation, (*verdict != Verdict::Holds).into());
        // Otherwise a change could pass by deleting or loosening its guard.
        facts.rely_on(&aspect);
    }
    let has_row_above = |code| matches!(code, Code::ExpectationFailed | Code::ExpectationUnknown);
    facts.findings(report.diagnostics.iter().filter(|finding| !has_row_above(finding.code)));
    facts
}

/// Scenarios of one name are compared with each other. Where there are none, the two that are followed are.
fn under_each_scenario(before: &Outcomes, after: &Outcomes) -> Vec<Ranked> {
    let namesakes =
        after.by_scenario.iter().filter_map(|(name, new)| Some((name, before.by_scenario.get(name)?.compare(new))));
    let mut compared: Vec<_> = namesakes.collect();
    if let ([], Some((_, old)), Some((name, new))) =
        (&compared[..], before.by_scenario.first(), after.by_scenario.first())
    {
        compared.push((name, old.compare(new)));
    }
    let mut listed = FxHashSet::default();
    let mut differences = Vec::new();
    for (scenario, found) in compared {
        for mut ranked in found {
            let Difference { subject, aspect, before, after: now, .. } = ranked.difference.clone();
            // What no what-if touches differs alike under every Scenario.
            if !listed.insert((subject, aspect, before, now)) {
                continue;
            }
            if after.by_scenario.get_index_of(scenario) != Some(0) {
                ranked.difference.subject += &format!(", under the Scenario {}", words::name(scenario));
            }
            differences.push(ranked);
        }
    }
    differences
}

#[apply(exchanged)]
pub struct Comparison {
    /// The worst change.
    pub summary: String,
    /// The number of changes, and what was not compared.
    pub details: Vec<String>,
    /// Which Scenario the subjects that name none are under, and the what-ifs that only one side has.
    pub note: Option<String>,
    pub differences: Vec<Difference>,
}

impl Comparison {
    pub fn new(before: &Outcomes, after: &Outcomes) -> Self {
        let rollouts = before.templates.rollouts_to(&after.templates);
        let mut ranked: Vec<Ranked> = rollouts.iter().flat_map(FleetRollout::differences).collect();
        ranked.extend(before.manifests.omitted_in(&after.manifests));
        ranked.extend(under_each_scenario(before, after));
        ranked.extend(general_facts(&before.report).compare(&general_facts(&after.report)));
        if !after.has_secrets {
            // Without any Secret in the input, none is looked for, so nothing has been mended.
            for one in ranked.iter_mut().filter(|one| one.difference.aspect.contains(Code::MissingSecret.as_str())) {
                one.difference.effect = one.difference.effect.max(Effect::Changed);
            }
        }
        let count = match ranked.len() {
            0 => "No outcome changes".to_owned(),
            count => format!("{} {}", words::count(count, "outcome"), words::agree(count, "changes", "change")),
        };
        let one_sided = one_sided_what_ifs(before, after);
        let unlike = (!one_sided.is_empty()).then(|| "the two sides have different what-ifs".to_owned());
        let rolling = words::and(rollouts.iter().map(|rollout| rollout.fleet));
        let rolling = (!rolling.is_empty()).then(|| format!("it starts a rollout of {rolling}"));
        let left_out = before.scenarios_left_out.max(after.scenarios_left_out);
        let left_out = (left_out > 0).then(|| {
            let verb = words::agree(left_out, "is", "are");
            format!("{} {verb} past a limit, and not compared", words::count(left_out, "Scenario"))
        });
        let clauses = [count]
            .into_iter()
            .chain(rolling)
            .chain(unlike)
            .chain(left_out)
            .chain(reservations(&before.report, &after.report));
        let sentences = clauses.map(|clause| Some((words::capitalised(&clause) + ".").into()));
        let Summary { sentence: summary, details } = Summary::of([headline(&ranked)].into_iter().chain(sentences));
        let followed = after.report.scenario.as_deref().filter(|_| after.by_scenario.len() > 1 && !ranked.is_empty());
        let under = followed.map(|name| format!("Under the Scenario {}, unless another is named.", words::name(name)));
        Self {
            summary,
            details,
            note: Some(under.into_iter().chain(one_sided).join(" ")).filter(|note| !note.is_empty()),
            differences: ranked.into_iter().map(|ranked| ranked.difference).collect(),
        }
    }

    /// The differences of each subject.
    pub fn by_subject(&self) -> impl Iterator<Item = (&str, &[Difference])> {
        self.differences.chunk_by(|a, b| a.subject == b.subject).map(|group| (&*group[0].subject, group))
    }

    pub fn outline(&self) -> Vec<Block> {
        let mut outline = Outline::default();
        outline.summary(Summary { sentence: self.summary.clone(), details: self.details.clone() });
        let mut blocks = outline.blocks;
        blocks.extend(self.note.clone().map(Block::Text));
        for (subject, differences) in self.by_subject() {
            blocks.extend([Block::Heading(subject.to_owned()), Block::Table(Difference::table(differences))]);
        }
        blocks
    }

    pub fn markdown(&self) -> String {
        document::signed(&markdown::blocks(&self.outline()))
    }
}

/// A sentence for each side that has some. Scenarios are compared by name, so one that is merely followed is no such case.
fn one_sided_what_ifs(before: &Outcomes, after: &Outcomes) -> Vec<String> {
    let followed = |side: &Outcomes| side.report.scenario.clone().unwrap_or_default();
    if followed(before) != followed(after) && before.by_scenario.contains_key(&followed(after)) {
        return Vec::new();
    }
    let only = |(word, side, other): (&str, &Outcomes, &Outcomes)| {
        let own = side.what_ifs.iter().filter(|what_if| !other.what_ifs.contains(what_if));
        let listed = words::and(own.map(|what_if| words::code(what_if)));
        (!listed.is_empty()).then(|| format!("Only {word}: {listed}."))
    };
    [("before", before, after), ("after", after, before)].into_iter().filter_map(only).collect()
}

/// The gravest change for the worse, or else for the better, or else the largest. A warning that is gone comes last.
fn headline(ranked: &[Ranked]) -> Option<Summary> {
    let rank = |one: &Ranked| (one.difference.effect == Effect::Worse, one.harm != Some(Harm::Warning), one.harm);
    // Where no number moves, a rule that is gone says more than what follows from it. Of equals, the first is taken.
    let is_gone = |one: &Ranked| one.distance == 0.0 && one.difference.after.is_none();
    let top = ranked.iter().rev().max_by(|a, b| {
        rank(a).cmp(&rank(b)).then(a.distance.total_cmp(&b.distance)).then(is_gone(a).cmp(&is_gone(b)))
    })?;
    let verdict = match top.difference.effect {
        Effect::Worse => "Worse",
        Effect::Better => "Better",
        Effect::Changed => "Changed",
    };
    let (claim, change) = (format!("{verdict} in {}", top.difference.subject), top.difference.sentence());
    Some(Summary::shortest_of(format!("{claim}: {change}."), &claim, format!("Above all: {change}.")))
}

/// What could hide a difference, or is wrong on both sides.
fn reservations(before: &Report, after: &Report) -> Vec<String> {
    let mut clauses = Vec::new();
    let findings = after.diagnostics.iter().chain(&before.diagnostics);
    let unread = findings.filter(|finding| matches!(finding.code, Code::SkippedFolder | Code::Kustomization));
    let unread = words::and(unread.map(|finding| words::code(&finding.file)).unique());
    if !unread.is_empty() {
        clauses.push(format!("sub-folders and Kustomizations are left out ({unread})"));
    }
    let kinds = words::and(after.unsimulated.iter().chain(&before.unsimulated).map(|group| &group.kind).unique());
    if !kinds.is_empty() {
        clauses.push(format!("objects that play no part are not compared ({kinds})"));
    }
    clauses.extend(earlier_trouble(before, after));
    let earlier: FxHashSet<String> = before.diagnostics.iter().filter_map(finding_aspect).collect();
    match after.diagnostics.iter().filter_map(finding_aspect).filter(|aspect| earlier.contains(aspect)).count() {
        0 => {}
        1 => clauses.push("1 error or warning is on both sides".to_owned()),
        count => clauses.push(format!("{} errors or warnings are on both sides", words::number(count))),
    }
    clauses
}

/// It is no difference, and yet the reader should know that not all is well.
fn earlier_trouble(before: &Report, after: &Report) -> Option<String> {
    let failing = |report: &Report| -> FxHashSet<String> {
        report.scheduling.iter().filter(|entry| entry.verdict == Verdict::Fails).map(Titled::title).collect()
    };
    let both = failing(before).intersection(&failing(after)).count();
    (both > 0)
        .then(|| format!("{} {} in trouble before", words::count(both, "workload"), words::agree(both, "was", "were")))
}
