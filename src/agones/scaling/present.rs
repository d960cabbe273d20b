//! A Fleet's next sync as text, as tables and in a diff.

use super::report::{Autoscaling, ChainEntry, Deletion, Fleet, FleetSet};
use crate::answer::{
    Answer, Cell, FactValue, Facts, Observation, Outline, Row, Summary, Table, Titled, stores_verdict,
};
use crate::base::words::{self, number};

impl Titled for Fleet {
    fn title(&self) -> String {
        format!("Fleet {}/{}", self.namespace, self.name)
    }
}

impl Answer for Fleet {
    stores_verdict!();

    fn subject(&self) -> [&str; 3] {
        ["Fleet", &self.namespace, &self.name]
    }

    fn question(&self) -> String {
        format!("how {} scales", self.name)
    }

    fn observe(&self, summary: Summary) -> Observation {
        Observation::new(self.autoscaler.as_ref().is_none_or(|own| own.applied.is_some()), summary).either_way()
    }
}

pub(super) fn outline(fleet: &Fleet, outline: &mut Outline) {
    outline.answer(fleet.title(), fleet.headline());
    if let Some(autoscaler) = &fleet.autoscaler {
        let now = autoscaler.has_schedule.then(|| format!(" Now is {}.", fleet.now));
        outline.text(fleet.basis.clone() + &now.unwrap_or_default());
        if autoscaler.entries.len() > 1 {
            outline.table(entries(autoscaler));
        }
    }
    if fleet.sets.iter().any(|set| !set.active) {
        outline.table(sets(fleet));
    }
    outline.table(deletions(fleet));
}

pub(super) fn facts(fleet: &Fleet, facts: &mut Facts) {
    facts.add("strategy", FactValue::Text(fleet.strategy.clone()));
    if let Some(autoscaler) = &fleet.autoscaler {
        let answer = autoscaler.desired_replicas.map_or("nothing".to_owned(), number);
        facts.add("its autoscaler asks for", FactValue::Text(answer));
        facts.add("sync interval", FactValue::Text(words::duration(autoscaler.interval)));
        for (at, entry) in autoscaler.entries.iter().enumerate() {
            let is_alone = autoscaler.entries.len() == 1;
            let aspect = if is_alone { "policy".to_owned() } else { format!("{} policy", words::ordinal(at + 1)) };
            facts.add(aspect, FactValue::Text(entry.policy.clone()));
        }
    }
    if fleet.sets.len() > 1 {
        for set in &fleet.sets {
            facts.add(format!("replicas of {}", set_name(set)), FactValue::Text(number(set.replicas)));
        }
    }
    facts.add("servers deleted", FactValue::Set(fleet.deleted.clone()));
}

/// A set that is not in the input has no name yet.
pub fn set_name(set: &FleetSet) -> &str {
    set.name.as_deref().unwrap_or(if set.previous_replicas + set.servers == 0 {
        "A new GameServerSet"
    } else {
        "Its GameServerSet"
    })
}

/// What each entry of a Chain answers.
pub fn entries(autoscaler: &Autoscaling) -> Table {
    // The column of names is left out if no entry has one.
    let skipped = usize::from(autoscaler.entries.iter().all(|entry| entry.id.is_empty()));
    let row = |entry: &ChainEntry| {
        let outcome =
            if entry.decides { Cell::strong(entry.outcome.replace('`', "")) } else { Cell::prose(&entry.outcome) };
        let cells = [Cell::text(words::name(&entry.id)), Cell::text(&entry.policy), outcome];
        Row::at(&entry.location, cells.into_iter().skip(skipped).collect())
    };
    Table::new(["Entry", "Policy", "Now"].into_iter().skip(skipped), autoscaler.entries.iter().map(row).collect())
}

/// Each set's new size.
pub fn sets(fleet: &Fleet) -> Table {
    let row = |set: &FleetSet| {
        let cells = vec![
            Cell::text(set_name(set)),
            Cell::text(if set.active { "active" } else { "old" }),
            Cell::number(number(set.ready)),
            Cell::number(number(set.allocated)),
            Cell::number(format!("{} → {}", number(set.previous_replicas), number(set.replicas))),
            Cell::text(&set.reason),
        ];
        Row::at(&set.location, cells)
    };
    Table::new(["Set", "Role", "Ready", "Allocated", "Replicas", "Why"], fleet.sets.iter().map(row).collect())
}

/// The servers that go.
pub fn deletions(fleet: &Fleet) -> Table {
    let row = |Deletion { name, node, state, reason, location }: &Deletion| {
        Row::at(location, [name, node, state, reason].map(Cell::text).into())
    };
    Table::new(["Deleted", "Node", "State", "Why"], fleet.deletions.iter().map(row).collect())
}
