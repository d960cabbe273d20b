//! Pieces that several views share.

mod button;
mod doubts;
mod field;
mod figure;
mod finding;
mod grid;
mod labels;
mod lead;
pub mod marks;
mod more;
mod numbers;
mod plot;
mod sections;
mod select;
mod sizes;
mod table;
mod text;

pub use button::{Button, OnUse, PlayButton, Segmented};
pub use doubts::Doubts;
pub use field::{Field, FieldKind, text_of};
pub use figure::Figure;
pub use finding::{Count, Finding};
pub use grid::{Grids, Legend};
pub use labels::LabelsField;
pub use lead::{Lead, headline};
pub use marks::ClusterName;
pub use more::{More, ShowsMore};
pub use numbers::{AmountField, DurationField, NumberField, Position, Slider, TimePosition};
pub use plot::{Plot, Tick, x_axis};
pub use sections::{Captioned, Offer, Section};
pub use select::{Select, SelectOption};
pub use sizes::{SizeField, Sizes};
pub use table::{Pager, Scroller, TableView};
pub use text::{Snippet, SourceLink, nothing, prose};

use allocsim::workbench::{Change, Edit};
use yew::Callback;

pub fn what_if(change: Change) -> Edit {
    Edit::WhatIf(vec![change])
}

/// The edit that sets the what-if at `path` to a number.
pub fn number_what_if(path: &[&str]) -> Callback<i64, Edit> {
    let path: Vec<String> = path.iter().map(|&step| step.to_owned()).collect();
    Callback::from(move |number| what_if(Change::set(&Vec::from_iter(path.iter().map(String::as_str)), &number)))
}
