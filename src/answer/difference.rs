//! One outcome that differs between two inputs, and whether that is for the better.

use super::table::{Cell, Row, Table};
use crate::base::{apply, exchanged};

/// The subject that errors and warnings are listed under.
pub const FINDINGS: &str = "Findings";

/// A side is missing where there is no such outcome.
#[apply(exchanged)]
pub struct Difference {
    pub subject: String,
    pub aspect: String,
    pub before: Option<String>,
    pub after: Option<String>,
    pub effect: Effect,
}

#[apply(exchanged)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum Effect {
    Better,
    /// Neither better nor worse in itself, such as another server being picked.
    Changed,
    Worse,
}

impl Difference {
    pub fn table(differences: &[Self]) -> Table {
        let row = |difference: &Self| {
            Row::new(vec![
                Cell::prose(&difference.aspect),
                Cell::text(difference.before.as_deref().unwrap_or("–")),
                Cell::strong(difference.after.as_deref().unwrap_or("gone")),
                match difference.effect {
                    Effect::Better => Cell::check(true, "better"),
                    Effect::Changed => Cell::text("changed"),
                    Effect::Worse => Cell::check(false, "worse"),
                },
            ])
        };
        Table::new(["What", "Before", "After", "Effect"], differences.iter().map(row).collect())
    }

    /// "unserved, 0% → 25%".
    pub fn sentence(&self) -> String {
        let aspect = self.aspect.replace('`', "");
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => format!("{aspect}, {before} → {after}"),
            (None, Some(_)) if self.subject.starts_with(FINDINGS) => format!("a new {aspect}"),
            (None, Some(after)) => format!("{aspect}, now {after}"),
            (_, None) => format!("{aspect} is gone"),
        }
    }
}
