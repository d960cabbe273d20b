//! Headings, sentences and tables, which the terminal and Markdown both draw.

use rustc_hash::FxHashSet;

use super::headline::Headline;
use super::summary::Summary;
use super::table::Table;

pub enum Block {
    Heading(String),
    /// The answer.
    Lead(String),
    Text(String),
    /// Sentences, one under the other.
    List(Vec<String>),
    /// Small print.
    Note(String),
    Table(Table),
    Yaml(String),
}

#[derive(Default)]
pub struct Outline {
    pub blocks: Vec<Block>,
    /// Whether it is about manifests beside an export, so that the state of the whole cluster is beside the point.
    pub is_about_change: bool,
    /// What stands under an earlier answer already.
    told: FxHashSet<String>,
}

impl Outline {
    /// A terminal or a pull request is no place for longer tables. The JSON has everything.
    pub const ROWS: usize = 40;

    pub fn heading(&mut self, heading: impl Into<String>) {
        self.blocks.push(Block::Heading(heading.into()));
    }

    pub fn summary(&mut self, Summary { sentence, details }: Summary) {
        self.blocks.push(Block::Lead(sentence));
        self.list(details);
    }

    fn list(&mut self, items: Vec<String>) {
        self.blocks.extend((!items.is_empty()).then_some(Block::List(items)));
    }

    /// The verdict and its sentence, what is in doubt, and one line of assumptions.
    pub fn answer(&mut self, heading: String, headline: Headline) {
        let Headline { verdict, text, as_simulated, details, doubts, mut assumptions } = headline;
        self.heading(heading);
        self.blocks.push(Block::Lead(verdict.marked(&text)));
        self.text(as_simulated.map(|simulated| format!("As simulated: {simulated}")));
        self.list(details);
        for doubt in doubts {
            let line = format!("In doubt: {}. {}", doubt.text, doubt.advice());
            if self.told.insert(line.clone()) {
                self.text(line);
            }
        }
        assumptions.retain(|assumption| self.told.insert(assumption.clone()));
        if !assumptions.is_empty() {
            self.blocks.push(Block::Note(format!("Assumed: {}.", assumptions.join("; "))));
        }
    }

    pub fn text(&mut self, text: impl Into<Option<String>>) {
        self.blocks.extend(text.into().map(Block::Text));
    }

    pub fn yaml(&mut self, yaml: String) {
        self.blocks.push(Block::Yaml(yaml));
    }

    /// An empty table is left out.
    pub fn table(&mut self, table: Table) {
        if table.total > 0 {
            self.blocks.push(Block::Table(table.cut(Self::ROWS)));
        }
    }

    pub fn titled_table(&mut self, heading: &str, table: Table) {
        if table.total > 0 {
            self.heading(heading);
            self.table(table);
        }
    }
}
