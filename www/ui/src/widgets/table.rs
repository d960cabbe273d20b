//! The core's tables, whole or a window at a time.

use allocsim::workbench::words::number;
use allocsim::workbench::{Cell, Row, Table, Tone, Window};
use yew::prelude::*;

use super::button::Button;
use super::field::text_of;
use super::marks::ClusterName;
use super::text::{SourceLink, prose};

#[derive(Properties, PartialEq)]
pub struct ScrollerProps {
    pub label: AttrValue,
    pub children: Html,
}

/// Lets a table scroll sideways, also by keyboard, where it does not fit.
#[component]
pub fn Scroller(ScrollerProps { label, children }: &ScrollerProps) -> Html {
    html! { <div class="scroll" tabindex="0" role="group" aria-label={label}>{children.clone()}</div> }
}

fn class(tone: Tone) -> Option<&'static str> {
    match tone {
        Tone::Plain | Tone::Prose | Tone::Cluster | Tone::Number => None,
        Tone::Strong => Some("strong"),
        Tone::Pass => Some("pass"),
        Tone::Fail => Some("fail"),
        Tone::Unknown => Some("unknown"),
    }
}

fn content(cell: &Cell) -> Html {
    match cell.tone {
        Tone::Plain | Tone::Number | Tone::Strong => cell.marked().into(),
        Tone::Prose | Tone::Pass | Tone::Fail | Tone::Unknown => prose(&cell.marked()),
        Tone::Cluster => html! { <ClusterName name={cell.text.clone()} /> },
    }
}

/// Whether a phone has no room for its columns, so that each row becomes a card.
fn is_wide(table: &Table) -> bool {
    const CHARACTERS: usize = 44;
    let width = |column: usize| {
        let cells = table.rows.iter().filter_map(|row| row.cells.get(column)).map(|cell| cell.text.len());
        2 + cells.chain(table.columns[column].split(' ').map(str::len)).max().unwrap_or(0)
    };
    table.columns.len() > 2 && (0..table.columns.len()).map(width).sum::<usize>() > CHARACTERS
}

#[derive(Properties, PartialEq)]
pub struct TableViewProps {
    pub label: AttrValue,
    pub table: Table,
    /// The part that `table` holds of a longer one.
    #[prop_or_default]
    pub window: Option<UseStateHandle<Window>>,
    /// With this, a row's name picks it instead of leading to its line.
    #[prop_or_default]
    pub onpick: Option<Callback<String>>,
}

#[component]
pub fn TableView(TableViewProps { label, table, window, onpick }: &TableViewProps) -> Html {
    let is_number = |row: &Row, column: usize| row.cells.get(column).is_some_and(|cell| cell.tone == Tone::Number);
    let alignment = |column| table.rows.iter().any(|row| is_number(row, column)).then_some("number");
    let alignments: Vec<_> = (0..table.columns.len()).map(alignment).collect();
    let name = |row: &Row, cell: &Cell| match onpick {
        Some(onpick) => {
            let name = cell.text.clone();
            html! { <Button class="link" does={onpick.reform(move |()| name.clone())}>{&cell.text}</Button> }
        }
        None => html! { <SourceLink to={row.location.clone()}>{content(cell)}</SourceLink> },
    };
    html! {
        <>
            if let Some(window) = window.clone() {
                <Pager {label} total={table.total} window={(*window).clone()} onchange={move |to| window.set(to)} />
            }
            <Scroller {label}>
                <table class={is_wide(table).then_some("cards")}>
                    <thead><tr>
                        for (column, title) in table.columns.iter().enumerate() {
                            <th class={alignments[column]}>{prose(title)}</th>
                        }
                    </tr></thead>
                    <tbody>
                        for row in &table.rows {
                            <tr>
                                for (column, cell) in row.cells.iter().enumerate() {
                                    <td class={classes!(class(cell.tone), alignments.get(column).copied().flatten())}
                                        data-label={table.columns.get(column).map(|title| title.replace('`', ""))}>
                                        <span>{if column == 0 { name(row, cell) } else { content(cell) }}</span>
                                    </td>
                                }
                            </tr>
                        }
                    </tbody>
                </table>
            </Scroller>
            if window.is_none() && let Some(remainder) = table.remainder() {
                <p class="note">{remainder}</p>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct PagerProps {
    pub label: AttrValue,
    pub total: usize,
    pub window: Window,
    pub onchange: Callback<Window>,
}

#[component]
pub fn Pager(PagerProps { label, total, window, onchange }: &PagerProps) -> Html {
    let total = *total;
    let start = window.start(total);
    let last = total.saturating_sub(1) / Window::ROWS * Window::ROWS;
    let range = match total {
        0 => "No rows".to_owned(),
        _ => format!("{}–{} of {}", number(start + 1), number(total.min(start + Window::ROWS)), number(total)),
    };
    let turn = |symbol: &str, label: &'static str, offset: usize| {
        let filter = window.filter.clone();
        let does = onchange.reform(move |()| Window { filter: filter.clone(), offset });
        html! { <Button class="icon" {label} {does} disabled={offset == start} repeats=true>{symbol}</Button> }
    };
    let oninput = onchange.reform(|event: InputEvent| Window { filter: text_of(&event), offset: 0 });
    html! {
        <div class="pager">
            <input type="search" aria-label={format!("Filter: {label}")} placeholder="Filter" spellcheck="false"
                value={window.filter.clone()} {oninput} />
            <span class="note">{range}</span>
            if last > 0 {
                {turn("«", "First rows", 0)}
                {turn("‹", "Previous rows", start.saturating_sub(Window::ROWS))}
                {turn("›", "Next rows", last.min(start + Window::ROWS))}
                {turn("»", "Last rows", last)}
            }
        </div>
    }
}
