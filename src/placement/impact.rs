//! What a change to an export does to the workloads, apart from the trouble that they were in already.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::report::Scheduling;
use super::{overview, trouble};
use crate::answer::{Answer, Direction, Doubt, Feature, Headline, Observation, Summary, Titled, Topic, Verdict};
use crate::apply::{ApplyAction, ObjectChange};
use crate::base::words;
use crate::diagnostic::{Code, Diagnostic, Severity};

const QUESTION: &str = "what the change does";

/// Each list has the gravest first.
pub struct Impact<'r> {
    /// Those that a manifest is about, and those that the change gets into trouble.
    pub affected: Vec<&'r Scheduling>,
    /// The others that are in trouble or in doubt, and were so before.
    pub troubled_before: Vec<&'r Scheduling>,
    /// How many are left.
    pub untouched: usize,
    /// Whether the cluster is so large that the updates of those were not tried.
    is_partial: bool,
}

/// Whether it is in trouble or in doubt, and was not as much so before.
fn is_harmed(entry: &Scheduling) -> bool {
    overview::is_in_trouble(entry) && !entry.predates_change
}

impl<'r> Impact<'r> {
    /// From the entries of a Report that has changes.
    pub fn of(section: impl IntoIterator<Item = &'r Scheduling>) -> Self {
        let mut entries = section.into_iter().collect_vec();
        overview::sort(&mut entries, |entry| entry);
        let (harmed, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| is_harmed(entry));
        let (changed, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|entry| entry.is_changed);
        let (troubled_before, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|entry| entry.predates_change);
        Self {
            affected: [harmed, changed].concat(),
            troubled_before,
            untouched: others.len(),
            is_partial: others.iter().any(|entry| overview::waits_to_be_asked(entry)),
        }
    }

    /// None where the manifests are about no workload, and the export has no Nodes to tell what else they do.
    pub fn headline(changes: &[ObjectChange], section: &[Scheduling], findings: &[Diagnostic]) -> Option<Headline> {
        let impact = Impact::of(section);
        if let Some(headline) = impact.with_other_harm(changes, findings) {
            return Some(headline);
        }
        let mut doubts = doubts_from_manifests(changes, section);
        if !changes.iter().any(|change| change.action.changes_cluster()) {
            // A document that cannot be read may be the change.
            let mut all = section.iter().flat_map(|entry| &entry.unchecked);
            doubts.extend(all.find(|doubt| doubt.code.severity() != Severity::Info).cloned());
            return Some(Headline::new(
                QUESTION,
                Observation::new(true, "Nothing that is simulated changes."),
                &doubts,
            ));
        }
        let is_placed = section.iter().any(|entry| entry.placement.is_some());
        (is_placed || impact.affected.iter().any(|entry| entry.kind != "Fleet")).then(|| impact.verdict(doubts))
    }

    /// Those that the change is sure to get into trouble.
    fn failing(&self) -> impl Iterator<Item = &'r Scheduling> {
        self.affected.iter().copied().filter(|entry| is_harmed(entry) && entry.verdict == Verdict::Fails)
    }

    /// All the bad news, the gravest first. None unless a manifest is refused, or some other object than a workload suffers.
    fn with_other_harm(&self, changes: &[ObjectChange], findings: &[Diagnostic]) -> Option<Headline> {
        let refused = changes.iter().filter(|change| change.action == ApplyAction::Refused).collect_vec();
        let refused = (!refused.is_empty()).then(|| Summary::from(refusal(&refused)));
        let harms = findings.iter().filter_map(|finding| Some((finding.code, harm_to_others(finding)?)));
        let harms = harms.unique_by(|(code, _)| *code).collect_vec();
        if refused.is_none() && harms.is_empty() {
            return None;
        }
        let (to_drains, to_others): (Vec<_>, Vec<_>) =
            harms.into_iter().partition(|(code, _)| *code == Code::ChangeBlocksDrains);
        let [to_drains, to_others] =
            [to_drains, to_others].map(|all| all.into_iter().map(|(_, news)| news).reduce(Summary::then));
        let failing = self.failing().filter(|entry| entry.refused_change.is_none()).collect_vec();
        let news = match failing.iter().any(|entry| entry.goes_down()) {
            true => [trouble_of(&failing), refused, to_others, to_drains],
            false => [refused, to_others, trouble_of(&failing), to_drains],
        };
        Some(Headline::new(QUESTION, Observation::fails(Summary::of(news)), []))
    }

    fn verdict(&self, from_manifests: Vec<Doubt>) -> Headline {
        let failing = self.failing().collect_vec();
        if let [only] = failing[..] {
            return only.headline().named(&only.full_name());
        }
        let assumptions = self.affected.iter().flat_map(|entry| entry.assumptions()).unique().collect();
        let headline = match trouble_of(&failing) {
            Some(text) => Headline::new(QUESTION, Observation::fails(text), []),
            None => {
                let doubts = self.doubts().chain(from_manifests).unique_by(|doubt| doubt.code);
                Headline::new(QUESTION, self.as_simulated(), &doubts.map(|doubt| doubt.about(&[])).collect_vec())
            }
        };
        headline.assuming(assumptions)
    }

    /// Where no workload is sure to be worse off.
    fn as_simulated(&self) -> Observation {
        let is_fine = |entry: &&Scheduling| trouble::as_simulated(entry) == trouble::Trouble::None;
        let changed = self.affected.iter().copied().filter(|entry| entry.is_changed).collect_vec();
        let worse =
            self.affected.iter().copied().filter(|entry| !is_fine(entry) && !entry.predates_change).collect_vec();
        let or_updates = if self.is_partial { "" } else { "or updates " };
        let no_worse = Summary::from(format!("No workload fits {or_updates}worse than before."));
        let named = |entry: &Scheduling| entry.as_simulated().named(&entry.full_name());
        let text = match (&worse[..], &changed[..]) {
            ([only], _) => named(only),
            ([_, ..], _) => format!("{} would be in trouble.", words::count(worse.len(), "workload")).into(),
            ([], [only]) if is_fine(only) => named(only),
            ([], [only]) => no_worse.then(named(only)),
            ([], [_, _, ..]) if changed.iter().all(|entry| is_fine(entry) && entry.placement.is_some()) => {
                format!("The {} that it changes fit, and no other fits worse.", words::count(changed.len(), "workload"))
                    .into()
            }
            _ => no_worse,
        };
        Observation::new(worse.is_empty(), text).either_way()
    }

    /// Those that leave an affected workload's answer open, or could make its earlier trouble worse.
    fn doubts(&self) -> impl Iterator<Item = Doubt> {
        let of_one = |entry: &&Scheduling| {
            let text = format!("{} is not placed on any Nodes", entry.full_name());
            let is_unplaced = entry.placement.is_none() && entry.gets_pods();
            let no_nodes =
                is_unplaced.then(|| Doubt::at(Code::NoNodes, Direction::Either, entry.location.clone(), text));
            let worsens_fit = |doubt: &&Doubt| could_worsen(doubt) && doubt.touches(&[Topic::Fit]);
            let mut doubts = if entry.verdict == Verdict::Unknown { entry.headline().doubts } else { Vec::new() };
            doubts.extend(entry.unchecked.iter().filter(worsens_fit).cloned().chain(no_nodes));
            doubts
        };
        self.affected.iter().flat_map(of_one)
    }

    /// "12 other workloads are as they were."
    pub fn rest(&self) -> Option<String> {
        let are = words::agree(self.untouched, "is as it was", "are as they were");
        (self.untouched > 0).then(|| format!("{} {are}.", words::count(self.untouched, "other workload")))
    }

    /// The heading of `troubled_before`.
    pub const TROUBLED_BEFORE: &'static str = "Trouble that was there before";
}

fn trouble_of(failing: &[&Scheduling]) -> Option<Summary> {
    match failing {
        [] => None,
        [only] => Some(only.as_simulated().named(&only.full_name())),
        several => {
            let troubles = overview::troubles(several, trouble::gravest, |count| words::count(count, "workload"));
            Some(overview::listing("After the change,", &troubles))
        }
    }
}

fn could_worsen(doubt: &Doubt) -> bool {
    doubt.is_decisive && doubt.could_be != Direction::Better
}

/// Bad news about an object that is no workload, and so has no entry to tell of it.
fn harm_to_others(finding: &Diagnostic) -> Option<Summary> {
    let kind = finding.kind.as_deref().filter(|kind| !Scheduling::KINDS.contains(kind))?;
    let gist = match finding.code {
        Code::ChangeBlocksDrains => {
            return Some(Summary::from("After the change, a drain hangs.").and([finding.message.clone()]));
        }
        Code::FailedCreate => format!("The cluster refuses a new {kind}"),
        Code::ServiceLosesPods => "After the change, a Service selects no Ready pod".to_owned(),
        Code::RemovedVersion | Code::UnservedVersion => format!("The cluster does not serve this version of {kind}"),
        _ => return None,
    };
    Some(Summary::shortest_of(finding.message.clone(), &gist, finding.message.clone()))
}

/// The doubts that the manifests raise about workloads which may look untouched, such as one under a new quota.
fn doubts_from_manifests(changes: &[ObjectChange], section: &[Scheduling]) -> Vec<Doubt> {
    let changed = changes.iter().filter(|change| change.action.changes_cluster());
    let places: FxHashSet<_> =
        changed.map(|change| (&change.location.file, change.location.line, change.location.column)).collect();
    let of_one = |entry: &Scheduling| {
        let is_from_manifest = |Doubt { code, location, .. }: &&Doubt| {
            *code == Code::FieldMayGo
                || (*location != entry.location && places.contains(&(&location.file, location.line, location.column)))
        };
        entry.unchecked.iter().filter(|doubt| could_worsen(doubt)).find(is_from_manifest).cloned()
    };
    section.iter().filter_map(of_one).unique_by(|doubt| doubt.code).map(|doubt| doubt.about(&[])).collect()
}

fn refusal(refused: &[&ObjectChange]) -> String {
    let objects = match refused {
        [only] => only.title(),
        _ => words::count(refused.len(), "manifest"),
    };
    format!("{objects} cannot be applied, and the cluster keeps what it has.")
}
