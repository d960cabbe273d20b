//! Whether a guessed KubeBlocks version matters: the answer is worked out again under each other one.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::questions::Depth;
use super::report::Scheduling;
use super::section;
use super::what_if::PlacementWhatIf;
use super::workloads::Workloads;
use crate::answer::{Direction, Doubt, Run, Titled, Topic};
use crate::base::words;
use crate::diagnostic::Code;
use crate::kubeblocks::{Operator, Version};
use crate::store::Store;

fn other_versions(entry: &Scheduling) -> &[Version] {
    entry.kubeblocks.as_ref().map_or(&[], |merge| &merge.other_versions)
}

pub fn add_doubts(section: &mut [Scheduling], store: &Store, what_if: &PlacementWhatIf, run: &mut Run) {
    let is_concerned = |version: &Version| section.iter().any(|entry| other_versions(entry).contains(version));
    let sections = Version::ALL.iter().copied().filter(is_concerned);
    let sections = sections.map(|version| (version, under(version, store, what_if, run))).collect_vec();
    for entry in section {
        // Nobody runs a Cluster on a version that makes no pods for it.
        let others = sections.iter().filter(|(version, _)| other_versions(entry).contains(version));
        let others = others.filter_map(|(version, section)| Some((version.as_str(), section.get(&entry.title())?)));
        let (names, others): (Vec<_>, Vec<_>) = others.filter(|(_, other)| !other.is_rejected()).unzip();
        let Some(merge) = entry.kubeblocks.as_ref().filter(|_| !others.is_empty()) else { continue };
        let topics = [
            Some(Topic::Rules),
            others.iter().any(|other| other.fitting_at_worst() != entry.fitting_at_worst()).then_some(Topic::Fit),
            others.iter().any(|other| survivors(other) != survivors(entry)).then_some(Topic::Loss),
        ];
        let text =
            format!("KubeBlocks {} is a guess, and {} gives other rules", merge.version.as_str(), words::or(names));
        let doubt = Doubt::at(Code::VersionGuessed, Direction::Either, entry.location.clone(), text);
        entry.unchecked.push(doubt.about(&topics.into_iter().flatten().collect_vec()));
    }
}

/// By title.
fn under(version: Version, store: &Store, what_if: &PlacementWhatIf, run: &mut Run) -> FxHashMap<String, Scheduling> {
    let mut operator = Operator::new(&what_if.kubeblocks, store);
    operator.version = Some(version);
    let trial = &mut Run::check_only();
    let section = section::simulate(&Workloads::new(store, what_if, &operator, trial), Depth::PlacementOnly, trial);
    run.work.add(trial.work);
    section.into_iter().map(|entry| (entry.title(), entry)).collect()
}

fn survivors(entry: &Scheduling) -> Vec<usize> {
    entry.placement.iter().flat_map(|placement| &placement.survivors).map(|survivors| survivors.running).collect()
}
