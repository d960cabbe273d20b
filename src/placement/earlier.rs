//! Which trouble was there before the change: the same questions, put to the export alone.

use rustc_hash::FxHashMap;

use super::questions::Depth;
use super::report::Scheduling;
use super::what_if::PlacementWhatIf;
use super::workloads::Workloads;
use super::{section, trouble};
use crate::answer::{Answer, Run, Verdict};
use crate::kubeblocks::Operator;
use crate::store::Store;

pub fn mark(section: &mut [Scheduling], store: &Store, what_if: &PlacementWhatIf, run: &mut Run) {
    let Some(before) = store.before() else { return };
    let troubled: Vec<&mut Scheduling> =
        section.iter_mut().filter(|entry| entry.headline().verdict != Verdict::Holds).collect();
    if troubled.is_empty() {
        return;
    }
    let titles: FxHashMap<String, bool> = troubled.iter().map(|entry| (key(entry), entry.update.is_some())).collect();
    let trial = &mut Run::check_only();
    let workloads = Workloads::new(before, what_if, &Operator::new(&what_if.kubeblocks, before), trial);
    let earlier = section::simulate(&workloads, Depth::Trouble(&titles), trial);
    run.work.add(trial.work);
    let earlier: FxHashMap<String, &Scheduling> = earlier.iter().map(|entry| (key(entry), entry)).collect();
    for entry in troubled {
        entry.predates_change = earlier.get(&key(entry)).is_some_and(|before| is_no_worse(entry, before));
    }
}

/// As `WorkloadInfo::title`.
fn key(entry: &Scheduling) -> String {
    format!("{} {}/{}", entry.kind, entry.namespace, entry.full_name())
}

fn is_no_worse(now: &Scheduling, before: &Scheduling) -> bool {
    let missing =
        |entry: &Scheduling| entry.replicas.saturating_sub(entry.fitting_at_worst().unwrap_or(entry.replicas));
    let not_ready = |entry: &Scheduling| entry.placement.as_ref().map_or(0, |placement| placement.not_ready);
    // An update that hung already is the change's doing once that gives it another template.
    let starts_hang = now.started_update().is_some_and(|update| update.hangs)
        && now.placement.as_ref().is_some_and(|placement| placement.is_applied);
    let troubles = trouble::all(before);
    !starts_hang
        && missing(now) <= missing(before)
        && not_ready(now) <= not_ready(before)
        && trouble::all(now).iter().all(|own| troubles.contains(own))
        && now.headline().doubts.iter().all(|doubt| before.unchecked.iter().any(|other| other.code == doubt.code))
}
