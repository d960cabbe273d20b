//! What the next KubeBlocks version would change for one component.

use itertools::Itertools;

use super::present;
use super::questions::Depth;
use super::report::Scheduling;
use super::section;
use super::what_if::PlacementWhatIf;
use super::workloads::Workloads;
use crate::answer::{Difference, Facts, Run, Table, Titled};
use crate::base::{apply, exchanged, words};
use crate::diagnostic::{Code, Diagnostic};
use crate::kubeblocks::{Operator, Version};
use crate::store::Store;

#[apply(exchanged)]
pub struct Upgrade {
    pub title: String,
    /// If the upgrade is still ahead, and would cost replicas or rules.
    pub warning: Option<String>,
    pub table: Table,
}

impl Upgrade {
    /// From `version` to the next one, or to the newest from the one before. None if either refuses the entry.
    pub(super) fn of(
        title: &str,
        version: Version,
        store: &Store,
        what_if: &PlacementWhatIf,
        allowed: &[Code],
    ) -> Option<Self> {
        let step = Version::ALL.windows(2).rfind(|pair| pair.contains(&version))?;
        let &[from, to] = step else { return None };
        let before = VersionOutcome::under(from, title, store, what_if, allowed)?;
        let after = VersionOutcome::under(to, title, store, what_if, allowed)?;
        let differences = before.facts.compare(&after.facts).into_iter().map(|ranked| ranked.difference).collect_vec();
        let loss = lost_replicas(&before.entry, &after.entry).or_else(|| lost_rules(&before.entry, &after.entry));
        let ahead = if version == from { loss } else { None };
        Some(Self {
            title: format!("On upgrade from {} to {}", from.as_str(), to.as_str()),
            warning: ahead.map(|loss| format!("After an upgrade to KubeBlocks {}, {loss}.", to.as_str())),
            table: Difference::table(&differences),
        })
    }
}

struct VersionOutcome {
    entry: Scheduling,
    /// Its rules, its placement and the findings about its object.
    facts: Facts,
}

impl VersionOutcome {
    fn under(
        version: Version,
        title: &str,
        store: &Store,
        what_if: &PlacementWhatIf,
        allowed: &[Code],
    ) -> Option<Self> {
        let mut operator = Operator::new(&what_if.kubeblocks, store);
        operator.version = Some(version);
        let mut run = Run::default();
        let workloads = Workloads::new(store, what_if, &operator, &mut run);
        let entry =
            section::simulate(&workloads, Depth::Usual, &mut run).into_iter().find(|entry| entry.title() == title)?;
        let mut facts = Facts::default();
        facts.about(entry.title());
        present::facts(&entry, &mut facts);
        let object = [&entry.kind, &entry.namespace, &entry.name].map(Some);
        let findings = run.findings.finish(allowed).into_iter();
        let own =
            findings.filter(|finding| [&finding.kind, &finding.namespace, &finding.name].map(Option::as_ref) == object);
        // The table is about one object, so its rows need not name it.
        facts.findings(&own.map(|finding| Diagnostic { kind: None, name: None, ..finding }).collect_vec());
        Some(Self { entry, facts })
    }
}

fn lost_replicas(before: &Scheduling, after: &Scheduling) -> Option<String> {
    if !after.gets_pods() {
        return before.gets_pods().then(|| "none of its pods would be created".to_owned());
    }
    let fitting = |entry: &Scheduling| {
        entry
            .placement
            .as_ref()
            .map(|placement| placement.schedulable.saturating_sub(placement.waiting_after_renewal()))
    };
    let left = fitting(after)?;
    (left < fitting(before)?)
        .then(|| format!("{} of {} would fit", words::number(left), words::count(after.replicas, "replica")))
}

fn lost_rules(before: &Scheduling, after: &Scheduling) -> Option<String> {
    let lost = before.rules.iter().filter(|rule| after.rules.iter().all(|kept| kept.text != rule.text)).count();
    let which = match (lost, before.rules.len()) {
        (0, _) => return None,
        (1, 1) => "their one rule".to_owned(),
        (lost, all) if lost == all => "all their rules".to_owned(),
        (lost, all) => format!("{} of their {}", words::number(lost), words::count(all, "rule")),
    };
    Some(format!("its pods would lose {which}"))
}
