//! Tables, apart from how they are drawn.

use super::verdict::Verdict;
use crate::base::{Location, apply, exchanged, words};

#[apply(exchanged)]
#[derive(Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// How many rows there are, shown or not.
    pub total: usize,
}

impl Table {
    pub fn new<'a>(columns: impl IntoIterator<Item = &'a str>, rows: Vec<Row>) -> Self {
        Self { columns: columns.into_iter().map(str::to_owned).collect(), total: rows.len(), rows }
    }

    /// With only so many of its rows.
    pub fn cut(mut self, rows: usize) -> Self {
        self.rows.truncate(rows);
        self
    }

    /// "… and 12 more", if some rows are not shown.
    pub fn remainder(&self) -> Option<String> {
        (self.total > self.rows.len()).then(|| format!("… and {} more", words::number(self.total - self.rows.len())))
    }
}

#[apply(exchanged)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub location: Option<Location>,
}

impl Row {
    pub fn new(cells: Vec<Cell>) -> Self {
        Self { cells, location: None }
    }

    pub fn at(location: &Location, cells: Vec<Cell>) -> Self {
        Self { cells, location: Some(location.clone()) }
    }
}

#[apply(exchanged)]
pub struct Cell {
    pub text: String,
    pub tone: Tone,
    /// A share to draw beside the text.
    pub bar: Option<f64>,
}

#[apply(exchanged)]
#[derive(Copy)]
pub enum Tone {
    Plain,
    /// The core's own wording, with backticks around names.
    Prose,
    Number,
    Strong,
    Pass,
    Fail,
    Unknown,
    /// The text is a cluster's name.
    Cluster,
}

impl Cell {
    fn new(tone: Tone, text: String) -> Self {
        Self { text, tone, bar: None }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Tone::Plain, text.into())
    }

    pub fn prose(text: &str) -> Self {
        Self::new(Tone::Prose, text.to_owned())
    }

    pub fn number(text: impl ToString) -> Self {
        Self::new(Tone::Number, text.to_string())
    }

    pub fn strong(text: impl Into<String>) -> Self {
        Self::new(Tone::Strong, text.into())
    }

    pub fn check(holds: bool, text: &str) -> Self {
        Self::new(if holds { Tone::Pass } else { Tone::Fail }, text.to_owned())
    }

    pub fn verdict(verdict: Verdict, text: &str) -> Self {
        match verdict {
            Verdict::Unknown => Self::new(Tone::Unknown, text.to_owned()),
            known => Self::check(known == Verdict::Holds, text),
        }
    }

    pub fn cluster(name: &str) -> Self {
        Self::new(Tone::Cluster, words::name(name).to_owned())
    }

    pub fn percent(share: f64) -> Self {
        Self::number(words::percent(share))
    }

    pub fn share(share: f64) -> Self {
        Self { bar: Some(share), ..Self::percent(share) }
    }

    /// The text with its mark of a verdict, where there is no colour to lean on.
    pub fn marked(&self) -> String {
        match self.tone {
            Tone::Pass => Verdict::Holds.marked(&self.text),
            Tone::Fail => Verdict::Fails.marked(&self.text),
            Tone::Unknown => Verdict::Unknown.marked(&self.text),
            _ => self.text.clone(),
        }
    }
}
