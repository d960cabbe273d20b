//! The Outage switch. It takes back what it wrote, and keeps what the user did.

use super::change::below;
use super::files::Files;
use super::what_if;
use crate::agones::routing::{AVAILABILITY, CLUSTERS, FAILURE, Failure, Policy};
use crate::answer::{Change, Target};
use crate::manifest::YamlNode;
use crate::scenario::Scenario;
use crate::store::Store;

/// An outage, to an operator, is a cluster that does not answer. A Scenario's own default is one that is full.
const USUAL_FAILURE: Failure = Failure::Hanging;

pub fn begin(
    files: &mut Files,
    store: &Store,
    scenario: &Scenario,
    is_alone: bool,
    cluster: &str,
) -> Result<(), String> {
    let mut changes = vec![Change::set(&[CLUSTERS.key, cluster, AVAILABILITY.key], &0)];
    // Agones makes no call to a local cluster, which therefore cannot hang.
    let is_remote = store.all::<Policy>().iter().any(|policy| policy.cluster() == cluster && policy.is_remote());
    if is_remote && written_failure(files, scenario, cluster).is_none() {
        changes.push(Change::set(&[CLUSTERS.key, cluster, FAILURE.key], USUAL_FAILURE.as_str()));
    }
    what_if::apply(files, scenario, is_alone, &changes)
}

/// Removes the outage, unless that would lose a comment or a `failure` that [`begin`] would not bring back.
pub fn end(files: &mut Files, scenario: &Scenario, is_alone: bool, cluster: &str) -> Result<(), String> {
    let availability = [CLUSTERS.key, cluster, AVAILABILITY.key];
    if written_failure(files, scenario, cluster).is_none_or(|failure| failure == USUAL_FAILURE.as_str()) {
        let mut without = files.clone();
        let removals = [Change::remove(&availability), Change::remove(&[CLUSTERS.key, cluster, FAILURE.key])];
        what_if::apply(&mut without, scenario, is_alone, &removals)?;
        if comment_marks(&without) == comment_marks(files) {
            *files = without;
            return Ok(());
        }
    }
    what_if::apply(files, scenario, is_alone, &[Change::set(&availability, &1)])
}

/// As the text has it, valid or not.
fn written_failure(files: &Files, scenario: &Scenario, cluster: &str) -> Option<String> {
    let path = ["spec", CLUSTERS.key, cluster, FAILURE.key].map(str::to_owned);
    let found = files.find(&Target::of(scenario.id.as_ref()?)).ok()?;
    found.inspect(|root| below(root, &path).and_then(YamlNode::text).map(str::to_owned))?
}

fn comment_marks(files: &Files) -> usize {
    files.all.iter().map(|file| file.text().matches('#').count()).sum()
}
