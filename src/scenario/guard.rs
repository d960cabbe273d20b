//! Checks every Scenario's `expect` list against what happens under that Scenario.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{ExpectItem, Scenario};
use crate::answer::{Direction, Doubt, Headline, Observation, Run, Verdict};
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Findings, Severity};
use crate::limits;
use crate::report::Expected;
use crate::simulate::{Gap, ScenarioOutcome, Simulator};

/// How many doubts an expectation lists.
const DOUBTS: usize = 8;

/// What all Scenarios of an input are checked with.
pub struct Guard<'a> {
    pub scenarios: &'a [&'a Scenario],
    /// Those of reading the input.
    pub gaps: &'a [Gap],
    /// What the command line accepts, under every Scenario.
    pub allowed: &'a [Code],
}

impl Guard<'_> {
    pub fn simulate(&self, scenario: &Scenario, simulator: &mut Simulator, run: Run) -> ScenarioOutcome {
        simulator.simulate(scenario.question(self.gaps, self.scenarios, self.allowed), run)
    }

    /// Gives `take` the outcome under each in turn, or None past the limit on work.
    pub fn simulate_each(
        &self,
        scenarios: &[&Scenario],
        simulator: &mut Simulator,
        run: fn() -> Run,
        mut take: impl FnMut(&Scenario, Option<ScenarioOutcome>),
    ) {
        let questions = scenarios.iter().map(|scenario| scenario.question(self.gaps, self.scenarios, self.allowed));
        simulator.simulate_each(questions.collect(), run, |at, outcome| take(scenarios[at], outcome));
    }

    /// `shown` is the outcome under `followed`, which need not be worked out again.
    pub fn check(
        &self,
        followed: &Scenario,
        shown: &ScenarioOutcome,
        simulator: &mut Simulator,
        findings: &mut Findings,
    ) -> Vec<Expected> {
        if let Some(Scenario { id: Some(past), .. }) = self.scenarios.get(limits::SCENARIOS) {
            let message =
                format!("From here on, Scenarios are past the limit of {}, and are not checked.", limits::SCENARIOS);
            findings.add(Code::Limit, &past.site(), message);
        }
        let mut known: FxHashSet<_> = findings.listed().map(identity).collect();
        let mut results = Vec::new();
        let is_followed = |scenario: &Scenario| std::ptr::eq(scenario, followed);
        let checked = &self.scenarios[..self.scenarios.len().min(limits::SCENARIOS)];
        for run in checked.chunk_by(|a, b| !is_followed(a) && !is_followed(b)) {
            if is_followed(run[0]) {
                results.extend(self.check_claims(followed, shown, findings));
                continue;
            }
            self.simulate_each(run, simulator, Run::check_only, |scenario, outcome| {
                let Some(outcome) = outcome else { return results.extend(leave_unchecked(scenario, findings)) };
                // Of another Scenario's findings, only errors and mistakes in that Scenario itself belong here.
                for finding in outcome.run.findings.clone().finish(&scenario.allowed) {
                    let belongs = finding.severity == Severity::Error || finding.kind.as_deref() == Some("Scenario");
                    if belongs && known.insert(identity(&finding)) {
                        findings.push(finding);
                    }
                }
                results.extend(self.check_claims(scenario, &outcome, findings));
            });
        }
        results
    }

    fn check_claims(&self, scenario: &Scenario, outcome: &ScenarioOutcome, findings: &mut Findings) -> Vec<Expected> {
        let allowed = [self.allowed, &scenario.allowed].concat();
        let check = |claim: &ExpectItem| {
            let expected = expected(scenario, claim, judge(scenario, claim, outcome, &allowed));
            report(&expected, claim, findings);
            expected
        };
        scenario.claims.iter().map(check).collect()
    }
}

fn identity(finding: &Diagnostic) -> (String, u32, u32, String) {
    (finding.file.clone(), finding.line, finding.column, finding.message.clone())
}

fn leave_unchecked(scenario: &Scenario, findings: &mut Findings) -> Vec<Expected> {
    const CURE: &str = "Split the Scenarios over several runs.";
    let Some(site) = scenario.id.as_ref().map(|id| id.site()) else { return Vec::new() };
    let message = "This Scenario is not checked: the others have used up the limit on the work of all Scenarios.";
    findings.add_with_cure(Code::Limit, &site, message.to_owned(), CURE);
    let doubt = Doubt::new(Code::Limit, Direction::Either, &site, "the limit on work is used up").settled_by(CURE);
    let unknown = || Headline::new("", Observation::fails("nothing is simulated"), [&doubt]);
    scenario.claims.iter().map(|claim| expected(scenario, claim, unknown())).collect()
}

/// The worst that any entry shows.
fn judge(scenario: &Scenario, claim: &ExpectItem, outcome: &ScenarioOutcome, allowed: &[Code]) -> Headline {
    let mut observations = Vec::new();
    let mut of_input = Vec::new();
    for settings in &scenario.settings {
        let Some(own) = settings.observe(claim.index, &outcome.sections) else { continue };
        observations.extend(own);
        let gaps = outcome.gaps.iter().filter(|gap| settings.may_lack_entry(gap));
        of_input.extend(gaps.map(|gap| gap.doubt.clone().accepted_by(allowed)));
    }
    let of_input = distinct(of_input.into_iter().filter(|doubt| doubt.is_decisive));
    let judge = |(mut seen, doubts): (Observation, &[Doubt])| {
        seen.own_doubt = seen.own_doubt.map(|doubt| doubt.accepted_by(allowed));
        Headline::new("", seen, of_input.iter().chain(doubts))
    };
    let headlines = observations.into_iter().map(judge).collect_vec();
    let Some(mut worst) = headlines.iter().min_by_key(|headline| headline.verdict).cloned() else {
        return judge((Observation::fails("nothing that it could apply to is simulated"), &[]));
    };
    let alike = headlines.iter().filter(|headline| headline.verdict == worst.verdict);
    worst.doubts = distinct(alike.flat_map(|headline| &headline.doubts).cloned());
    if worst.verdict == Verdict::Holds && headlines.len() > 1 {
        worst.text += &format!("; it holds for {} too", words::count(headlines.len() - 1, "other"));
    }
    worst
}

/// The first of each code, since `allow` goes by codes.
fn distinct(doubts: impl Iterator<Item = Doubt>) -> Vec<Doubt> {
    doubts.unique_by(|doubt| doubt.code).take(DOUBTS).collect()
}

fn expected(scenario: &Scenario, claim: &ExpectItem, headline: Headline) -> Expected {
    let Headline { verdict, text, as_simulated, doubts, .. } = headline;
    let unchecked = if verdict == Verdict::Unknown { doubts } else { Vec::new() };
    Expected {
        scenario: scenario.name().to_owned(),
        claim: claim.text.clone(),
        verdict,
        holds: verdict == Verdict::Holds,
        actual: unchecked.first().map_or(text, |doubt| format!("cannot tell: {}", doubt.text)),
        as_simulated,
        unchecked,
        location: claim.site.locate(),
    }
}

fn report(
    Expected { scenario, verdict, actual, unchecked, .. }: &Expected,
    claim: &ExpectItem,
    findings: &mut Findings,
) {
    let opening = |words: &str| match scenario.as_str() {
        "" => words.to_owned(),
        name => format!("In {}, {}", words::code(name), words::uncapitalised(words)),
    };
    match verdict {
        Verdict::Holds => {}
        Verdict::Fails => {
            let message = format!("{} that {}, but {actual}.", opening("Expected"), claim.text);
            findings.add(Code::ExpectationFailed, &claim.site, message);
        }
        Verdict::Unknown => {
            let causes = unchecked.iter().map(|doubt| &doubt.text).join("; ");
            let message = format!("{} whether {}: {causes}.", opening("Cannot tell"), claim.text);
            let cure = unchecked.iter().map(Doubt::advice).join(" ");
            findings.add_with_cure(Code::ExpectationUnknown, &claim.site, message, cure);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::answer::{Effort, Work};
    use crate::input::{File, World};
    use crate::simulate::Cache;

    const POLICY: &str = "{apiVersion: multicluster.agones.dev/v1, kind: GameServerAllocationPolicy, \
        metadata: {name: eu}, spec: {priority: 1, weight: 1, connectionInfo: {clusterName: eu, namespace: games}}}";

    fn world(specs: &[&str]) -> World {
        let scenario = |(at, spec)| {
            format!("\n---\n{{apiVersion: allocsim/v1, kind: Scenario, metadata: {{name: s{at}}}, spec: {spec}}}")
        };
        World::new(
            &[File::read("", POLICY.to_owned() + &String::from_iter(specs.iter().enumerate().map(scenario)))],
            None,
        )
    }

    #[test]
    fn past_the_limit_on_work_only_the_followed_scenario_is_checked() {
        let world = world(&["{clusters: {eu: {}}, expect: [{unserved: {atMost: 0}}]}"; 3]);
        let scenarios = world.store.all::<Scenario>();
        let guard = Guard { scenarios: &scenarios, gaps: &[], allowed: &[] };
        let checked_after = |spent: u64| {
            let (mut cache, mut findings) = (Cache::default(), Findings::default());
            let mut simulator = Simulator::new(&world.store, &mut cache);
            let shown = guard.simulate(scenarios[2], &mut simulator, Run::default());
            simulator.work = Work::default();
            simulator.work.count(Effort::PlacementCheck, spent / Effort::PlacementCheck as u64);
            let results = guard.check(scenarios[2], &shown, &mut simulator, &mut findings);
            let lines = findings.listed().map(|finding| (finding.code, finding.line)).collect_vec();
            (results.iter().map(|result| result.verdict.as_str()).join(" "), lines)
        };
        assert_eq!(checked_after(0), ("holds holds holds".to_owned(), vec![]));
        assert_eq!(checked_after(limits::WORK), ("holds unknown holds".to_owned(), vec![(Code::Limit, 5)]));
    }

    #[test]
    fn a_scenario_repeats_only_the_features_that_it_touches() {
        let touched = |spec: &str| {
            let world = world(&[spec]);
            world.store.all::<Scenario>()[0].settings.iter().filter(|settings| settings.has_what_ifs()).count()
        };
        assert_eq!(["{}", "{clusters: {a: {}}}", "{seed: 2}", "{kubeblocks: {}}"].map(touched), [0, 5, 8, 6]);
        assert_eq!(["{timeline: {match: 5m}}", "{timeline: {start: 2026-03-06T17:00:00Z}}"].map(touched), [4, 8]);

        let world = world(&["{}", "{expect: [{unserved: {atMost: 0}}]}", "{trials: 5}"]);
        let scenarios = world.store.all::<Scenario>();
        let guard = Guard { scenarios: &scenarios, gaps: &[], allowed: &[] };
        let mut cache = Cache::default();
        let mut simulator = Simulator::new(&world.store, &mut cache);
        let work = scenarios.iter().map(|scenario| {
            guard.simulate(scenario, &mut simulator, Run::default());
            simulator.work
        });
        let [first, second, third] = work.collect_array().unwrap();
        assert!(first == second && second != third);
    }
}
