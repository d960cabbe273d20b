//! Checks every Scenario's `expect` list against what happens under that Scenario.

use std::cell::OnceCell;

use super::{Claim, Scenario};
use crate::base::words;
use crate::diagnostic::{Code, Findings, Severity};
use crate::feature::{Observation, Run};
use crate::limits;
use crate::report::{Expected, Report};
use crate::store::Store;

/// `shown` holds the sections under `followed`, which need not be worked out again. `run` has the work that they took.
pub fn check(store: &Store, followed: &Scenario, shown: &Report, run: &mut Run) -> Vec<Expected> {
    let scenarios = store.all::<Scenario>();
    if let Some(Scenario { id: Some(past), .. }) = scenarios.get(limits::SCENARIOS) {
        let message =
            format!("From here on, Scenarios are past the limit of {}, and are not checked.", limits::SCENARIOS);
        run.findings.add(Code::Limit, &past.site(), message);
    }
    let outcomes = Outcomes::new(store, followed, shown);
    let mut results = Vec::new();
    for scenario in scenarios.into_iter().take(limits::SCENARIOS) {
        if run.work.is_past_limit() && !std::ptr::eq(scenario, followed) {
            results.extend(leave_unchecked(scenario, &mut run.findings));
            continue;
        }
        let observations = outcomes.observe(scenario, run);
        for (claim, observations) in scenario.claims.iter().zip(observations) {
            results.push(judge(scenario, claim, observations, &mut run.findings));
        }
    }
    results
}

fn leave_unchecked(scenario: &Scenario, findings: &mut Findings) -> Vec<Expected> {
    if let Some(id) = &scenario.id {
        let message = "This Scenario is not checked: the others have used up the limit on the work of all Scenarios.";
        findings.add_with_cure(Code::Limit, &id.site(), message.to_owned(), "Split the Scenarios over several runs.");
    }
    let unchecked = || Observation::fails("it cannot be checked within the limit on work".to_owned());
    scenario.claims.iter().map(|claim| expected(scenario, claim, unchecked())).collect()
}

/// Simulates a feature again only for a Scenario whose what-ifs touch it.
struct Outcomes<'a> {
    store: &'a Store,
    followed: &'a Scenario,
    shown: &'a Report,
    /// For each feature that the followed Scenario touches, its section without any what-if.
    untouched: Vec<OnceCell<Report>>,
}

impl<'a> Outcomes<'a> {
    fn new(store: &'a Store, followed: &'a Scenario, shown: &'a Report) -> Self {
        Self { store, followed, shown, untouched: followed.settings.iter().map(|_| OnceCell::new()).collect() }
    }

    /// For each of the Scenario's claims, what every feature has seen of it.
    fn observe(&self, scenario: &Scenario, whole: &mut Run) -> Vec<Vec<Observation>> {
        let mut observations: Vec<Vec<Observation>> = scenario.claims.iter().map(|_| Vec::new()).collect();
        let mut run = Run::check_only();
        for (feature, settings) in scenario.settings.iter().enumerate() {
            let mut own = Report::default();
            let report = self.under(scenario, feature, &mut run, &mut own);
            for (claim, observations) in scenario.claims.iter().zip(&mut observations) {
                observations.extend(settings.observe(claim.index, report));
            }
        }
        whole.work.add(run.work);
        // Of another Scenario's findings, only errors and mistakes in that Scenario itself belong in this Report.
        for finding in run.findings.finish(&scenario.allowed) {
            if finding.severity == Severity::Error || finding.kind.as_deref() == Some("Scenario") {
                whole.findings.push(finding);
            }
        }
        observations
    }

    /// A Report that has the feature's section under `scenario`. It is `own` if no other Scenario can share it.
    fn under<'r>(&'r self, scenario: &Scenario, feature: usize, run: &mut Run, own: &'r mut Report) -> &'r Report {
        let settings = &scenario.settings[feature];
        if std::ptr::eq(scenario, self.followed) {
            self.shown
        } else if settings.has_what_ifs() {
            settings.simulate(self.store, run, own);
            own
        } else if self.followed.settings[feature].has_what_ifs() {
            self.untouched[feature].get_or_init(|| {
                let mut report = Report::default();
                settings.simulate(self.store, run, &mut report);
                report
            })
        } else {
            self.shown
        }
    }
}

fn judge(scenario: &Scenario, claim: &Claim, observations: Vec<Observation>, findings: &mut Findings) -> Expected {
    let worst = worst_of(observations);
    if let Observation { holds: false, actual, .. } = &worst {
        let under = match scenario.name() {
            "" => "Expected".to_owned(),
            name => format!("In {}, expected", words::code(name)),
        };
        findings.add(Code::ExpectationFailed, &claim.site, format!("{under} that {}, but {actual}.", claim.text));
    }
    expected(scenario, claim, worst)
}

/// The first that fails, or else the first with a proviso, so that none is hidden behind a plain yes.
fn worst_of(observations: Vec<Observation>) -> Observation {
    let others = observations.len().saturating_sub(1);
    let Some(mut worst) = observations.into_iter().min_by_key(|seen| (seen.holds, seen.holds && !seen.has_proviso))
    else {
        return Observation::fails("nothing that it could apply to is simulated".to_owned());
    };
    if worst.holds && others > 0 {
        worst.actual += &format!("; it holds for {} too", words::count(others, "other"));
    }
    worst
}

fn expected(scenario: &Scenario, claim: &Claim, Observation { holds, actual, .. }: Observation) -> Expected {
    Expected {
        scenario: scenario.name().to_owned(),
        claim: claim.text.clone(),
        holds,
        actual,
        location: claim.site.locate(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::feature::Step;
    use crate::input::{File, World};

    /// For each Scenario after the first, which is followed, how many features are simulated for it.
    fn repeats(specs: &[&str]) -> Vec<usize> {
        let scenario = |(at, spec)| {
            format!("{{apiVersion: allocsim/v1, kind: Scenario, metadata: {{name: s{at}}}, spec: {spec}}}\n---\n")
        };
        let world = World::new(&[File::read("", String::from_iter(specs.iter().enumerate().map(scenario)))]);
        let scenarios = world.store.all::<Scenario>();
        let shown = Report::default();
        let outcomes = Outcomes::new(&world.store, scenarios[0], &shown);
        let shared = || outcomes.untouched.iter().filter_map(OnceCell::get).count();
        let is_simulated = |scenario, feature| {
            let before = shared();
            let own = &mut Report::default();
            let address = std::ptr::from_ref(own);
            std::ptr::eq(outcomes.under(scenario, feature, &mut Run::check_only(), own), address) || shared() > before
        };
        let features = 0..scenarios[0].settings.len();
        scenarios[1..]
            .iter()
            .map(|&scenario| features.clone().filter(|&at| is_simulated(scenario, at)).count())
            .collect()
    }

    #[test]
    fn past_the_limit_on_work_only_the_followed_scenario_is_checked() {
        let policy = "{apiVersion: multicluster.agones.dev/v1, kind: GameServerAllocationPolicy, metadata: {name: eu}, \
            spec: {priority: 1, weight: 1, connectionInfo: {clusterName: eu, namespace: games}}}";
        let scenario = |name| {
            let spec = "{clusters: {eu: {}}, expect: [{unserved: {atMost: 0}}]}";
            format!("\n---\n{{apiVersion: allocsim/v1, kind: Scenario, metadata: {{name: {name}}}, spec: {spec}}}")
        };
        let files = [File::read("", policy.to_owned() + &["a", "b", "c"].map(scenario).concat())];
        let shown = crate::simulate(&files, &crate::Options::default());
        let world = World::new(&files);
        let checked_after = |spent: u64| {
            let mut run = Run::default();
            run.work.count(Step::PlacementCheck, spent / Step::PlacementCheck as u64);
            let results = check(&world.store, Scenario::followed(&world.store, Some("c")), &shown, &mut run);
            let lines: Vec<_> = run.findings.finish(&[]).iter().map(|finding| (finding.code, finding.line)).collect();
            (results.iter().map(|result| result.holds).collect::<Vec<_>>(), lines)
        };
        assert_eq!(checked_after(0), (vec![true, true, true], vec![]));
        assert_eq!(checked_after(limits::WORK), (vec![true, false, true], vec![(Code::Limit, 5)]));
    }

    #[test]
    fn a_scenario_repeats_only_the_features_that_it_touches() {
        assert_eq!(repeats(&["{}", "{}", "{expect: [{allReplicasFit: {}}]}"]), [0, 0]);
        assert_eq!(repeats(&["{}", "{clusters: {a: {}}}", "{seed: 2}", "{kubeblocks: {}}"]), [2, 4, 2]);
        assert_eq!(repeats(&["{kubeblocks: {}}", "{}", "{}"]), [2, 0]);
        assert_eq!(repeats(&["{}", "{timeline: {match: 5m}}", "{timeline: {start: 2026-03-06T17:00:00Z}}"]), [1, 4]);
    }
}
