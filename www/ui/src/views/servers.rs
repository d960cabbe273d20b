//! The list of GameServers, whose cells edit the YAML in place, and what they add up to.

use std::rc::Rc;

use allocsim::Report;
use allocsim::workbench::features::totals::{self, Column, STATES, ServerList, ServerRow};
use allocsim::workbench::features::{Detail, Sample};
use allocsim::workbench::{Change, Edit, Target, words};
use yew::prelude::*;

use crate::state::Action;
use crate::ui::Ui;
use crate::widgets::controls::{Kind, OnText, button, captioned, field, labelled_button, select};
use crate::widgets::{div, element, lead, offer, section, source_link, table, text, when};

/// What typing a text into a server's cell changes.
type Changes = Rc<dyn Fn(&ServerRow, &str) -> Vec<Change>>;

const COLUMNS: [(Column, &str); 5] = [
    (Column::Name, "Server"),
    (Column::State, "State"),
    (Column::Node, "Node"),
    (Column::Counts, "Counts"),
    (Column::Labels, "Labels"),
];

pub fn view(ui: &Ui, report: &Report) -> Vec<Html> {
    let count = report.objects.iter().filter(|object| object.kind == "GameServer").count();
    let mut parts = vec![lead(format!("The input has {}.", words::count(count, "GameServer")).into())];
    for empty in report.totals.iter().filter(|totals| totals.servers == 0).take(5) {
        let add = Action::Edit(Edit::Add(Sample::Servers(Target::new(&empty.kind, &empty.namespace, &empty.name))));
        parts.push(offer(
            ui,
            &format!(
                "The {} {} has no servers here. Make up nine, on three nodes?",
                empty.kind,
                words::code(&empty.name)
            ),
            "Add sample servers",
            add,
        ));
    }
    if count > 0
        && let Some(Detail::Totals(ServerList { rows, total })) = ui.detail()
    {
        let headings =
            COLUMNS.iter().map(|&(column, title)| heading(ui, column, title)).chain([text("th", "", "Actions")]);
        let list = table::frame("GameServers", "editable", headings.collect(), keyed_rows(ui, rows));
        parts.push(section("GameServers", vec![table::pager(ui, "GameServers", *total), list]));
    }
    let totals = totals::table(&report.totals);
    parts.push(when(totals.total > 0, || section("Totals", vec![table::table(ui, "Totals", &totals)])));
    parts
}

fn heading(ui: &Ui, column: Column, title: &str) -> Html {
    let (sorted_by, descending) = ui.state.cursor.sort.unwrap_or((Column::Name, false));
    let order = (sorted_by == column).then_some(if descending { "descending" } else { "ascending" });
    html! { <th aria-sort={order}>{button(ui, "link", title, Action::Sort(column))}</th> }
}

/// Without keys, a row that has the focus or the pointer would turn into another server's when the list changes.
fn keyed_rows(ui: &Ui, rows: &[ServerRow]) -> Vec<Html> {
    let row = |(at, server): (usize, &ServerRow)| {
        // Servers with only a `generateName` can share it.
        let namesakes = rows[..at].iter().filter(|other| other.target == server.target).count();
        let key = format!("{}/{}/{namesakes}", server.target.namespace, server.target.name);
        html! { <tr {key}>{cells(ui, server)}</tr> }
    };
    rows.iter().enumerate().map(row).collect()
}

fn cells(ui: &Ui, server: &ServerRow) -> Html {
    let name = &server.target.name;
    let status = &server.status;
    let label = |what: &str| format!("{what} of {name}");
    let edit = |changes: Changes| -> OnText {
        let server = server.clone();
        Rc::new(move |typed| Some(Action::Edit(Edit::Set(server.target.clone(), changes(&server, typed)))))
    };
    let state = |state: &&str| {
        (
            (*state).to_owned(),
            Action::Edit(Edit::Set(server.target.clone(), vec![Change::set(&["status", "state"], state)])),
        )
    };
    let chosen = STATES.iter().position(|&state| state == status.state).unwrap_or(STATES.len());

    let mut counts = Vec::new();
    for (key, counter) in status.counters.iter() {
        let own = key.to_owned();
        let set = edit(Rc::new(move |_, typed| vec![Change::number(&["status", "counters", &own, "count"], typed)]));
        let input =
            field(ui, Kind::Number(0, i64::MAX), &label(&format!("Count {key}")), &counter.count.to_string(), set);
        counts.push(captioned(key, vec![input, text("span", "note", &format!("/ {}", counter.capacity))]));
    }
    for (key, list) in status.lists.iter() {
        let own = key.to_owned();

        let set = edit(Rc::new(move |_, typed| vec![Change::list(&["status", "lists", &own, "values"], typed)]));
        let input = field(ui, Kind::Text, &label(&format!("List {key}")), &list.values.join(", "), set);
        counts.push(captioned(key, vec![input, text("span", "note", &format!("/ {}", list.capacity))]));
    }
    let actions = vec![
        labelled_button(
            ui,
            "icon",
            "+",
            &format!("Duplicate {name}"),
            Action::Edit(Edit::Duplicate(server.target.clone())),
        ),
        labelled_button(
            ui,
            "icon remove",
            "×",
            &format!("Remove {name}"),
            Action::Edit(Edit::Remove(server.target.clone())),
        ),
    ];
    let cells = [
        ("", source_link(ui, Some(&server.location), name.into())),
        ("", select(ui, &label("State"), chosen, STATES.iter().map(state).collect())),
        (
            "",
            field(
                ui,
                Kind::Text,
                &label("Node"),
                &server.node,
                edit(Rc::new(|_, typed| vec![Change::set(&["status", "nodeName"], typed.trim())])),
            ),
        ),
        ("", div("counts", counts)),
        ("labels", field(ui, Kind::Text, &label("Labels"), &server.labels_text(), edit(Rc::new(ServerRow::relabel)))),
        ("", div("actions", actions)),
    ];
    cells.into_iter().map(|(class, cell)| element("td", class, vec![cell])).collect()
}
