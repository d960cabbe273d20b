//! The core's tables, whole or a window at a time.

use std::rc::Rc;

use allocsim::workbench::Window;
use allocsim::workbench::words::number;
use allocsim::workbench::{Cell, Row, Table, Tone};
use yew::prelude::*;

use super::chart::cluster_name;
use super::controls::{Kind, field, labelled_button};
use super::{div, element, paragraph, prose, source_link, text, when};
use crate::state::Action;
use crate::ui::Ui;

/// A table that scrolls sideways, also by keyboard, where it does not fit.
pub fn frame(label: &str, class: &str, headings: Vec<Html>, rows: Vec<Html>) -> Html {
    let parts = vec![element("thead", "", vec![element("tr", "", headings)]), element("tbody", "", rows)];
    html! { <div class="scroll" tabindex="0" role="group" aria-label={label.to_owned()}>{element("table", class, parts)}</div> }
}

fn content(ui: &Ui, cell: &Cell) -> (&'static str, Html) {
    match cell.tone {
        Tone::Plain => ("", cell.text.as_str().into()),
        Tone::Prose => ("", prose(&cell.text)),
        Tone::Number => ("number", cell.text.as_str().into()),
        Tone::Strong => ("strong", cell.text.as_str().into()),
        Tone::Pass => ("pass", cell.marked().into()),
        Tone::Fail => ("fail", prose(&cell.marked())),
        Tone::Cluster => ("", cluster_name(ui, &cell.text)),
    }
}

/// `heading` draws each row's first cell.
fn with_headings(ui: &Ui, label: &str, table: &Table, heading: &dyn Fn(&Row, Html) -> Html) -> Html {
    let is_number = |column: usize| {
        table.rows.first().and_then(|row| row.cells.get(column)).is_some_and(|cell| matches!(cell.tone, Tone::Number))
    };
    let headings = table
        .columns
        .iter()
        .enumerate()
        .map(|(column, title)| text("th", if is_number(column) { "number" } else { "" }, title));
    let row = |row: &Row| {
        let cell = |(column, cell): (usize, &Cell)| {
            let (class, content) = content(ui, cell);
            element("td", class, vec![if column == 0 { heading(row, content) } else { content }])
        };
        element("tr", "", row.cells.iter().enumerate().map(cell).collect())
    };
    frame(label, "", headings.collect(), table.rows.iter().map(row).collect())
}

pub fn table(ui: &Ui, label: &str, table: &Table) -> Html {
    let rows = with_headings(ui, label, table, &|row, content| source_link(ui, row.location.as_ref(), content));
    Html::from_iter([rows, paragraph("note", &table.remainder().unwrap_or_default())])
}

/// A window of a long table. With `pick`, a row's name selects it instead of leading to its line.
pub fn windowed(ui: &Ui, label: &str, table: &Table, pick: bool) -> Html {
    let heading = |row: &Row, content| match row.cells.first() {
        Some(name) if pick => super::controls::button(ui, "link", &name.text, Action::Focus(name.text.clone())),
        _ => source_link(ui, row.location.as_ref(), content),
    };
    Html::from_iter([pager(ui, label, table.total), with_headings(ui, label, table, &heading)])
}

pub fn pager(ui: &Ui, label: &str, total: usize) -> Html {
    let window = &ui.state.cursor.window;
    let start = window.start(total);
    let last = total.saturating_sub(1) / Window::ROWS * Window::ROWS;
    let filter = field(
        ui,
        Kind::Search,
        &format!("Filter: {label}"),
        &window.filter,
        Rc::new(|text| Some(Action::Filter(text.to_owned()))),
    );
    let range = if total == 0 {
        "No rows".to_owned()
    } else {
        format!("{}–{} of {}", number(start + 1), number(total.min(start + Window::ROWS)), number(total))
    };
    let turn =
        |symbol, label, offset| when(last > 0, || labelled_button(ui, "icon", symbol, label, Action::Offset(offset)));
    let back = [turn("«", "First rows", 0), turn("‹", "Previous rows", start.saturating_sub(Window::ROWS))];
    let on = [turn("›", "Next rows", last.min(start + Window::ROWS)), turn("»", "Last rows", last)];
    div("pager", [filter, text("span", "note", &range)].into_iter().chain(back).chain(on).collect())
}
