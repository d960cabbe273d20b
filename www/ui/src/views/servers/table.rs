//! The table of GameServers, which is sorted, filtered and paged in the worker.

use allocsim::workbench::features::totals::{ServerColumn, ServerRow, ServersQuery};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Target, Window, words};
use itertools::Itertools;
use yew::prelude::*;

use super::row::{Duplicate, Server};
use crate::context::use_detail;
use crate::widgets::{Button, Lead, Pager, Scroller, nothing};

const COLUMNS: [(ServerColumn, &str); 5] = [
    (ServerColumn::Name, "Server"),
    (ServerColumn::State, "State"),
    (ServerColumn::Node, "Node"),
    (ServerColumn::Counts, "Counts"),
    (ServerColumn::Labels, "Labels"),
];

#[derive(Properties, PartialEq)]
pub struct ServerTableProps {
    /// How many the input has, valid or not.
    pub count: usize,
    /// What stands between the headline and the table.
    pub children: Html,
}

#[component]
pub fn ServerTable(&ServerTableProps { count, ref children }: &ServerTableProps) -> Html {
    let query = use_state(|| ServersQuery {
        sort: ServerColumn::Name,
        descending: false,
        window: Window::default(),
        held: Vec::new(),
    });
    let detail = use_detail(Some(DetailQuery::Totals((*query).clone())));
    let Some(Detail::Totals(list)) = detail.as_deref() else { return nothing() };
    let change = {
        let query = query.clone();
        Callback::from(move |changed| query.set(changed))
    };
    // From the first edit on, rows keep their places, until the user sorts, filters or turns the page.
    let shown = list.rows.iter().map(|row| &row.target).filter(|target| !query.held.contains(target));
    let holding = ServersQuery { held: query.held.iter().chain(shown).cloned().collect(), ..(*query).clone() };
    let released = ServersQuery { held: Vec::new(), ..(*query).clone() };

    let heading = |(sort, title): (ServerColumn, &str)| {
        let order = (query.sort == sort).then_some(if query.descending { "descending" } else { "ascending" });
        let sorted = ServersQuery { sort, descending: order == Some("ascending"), ..released.clone() };
        html! {
            <th aria-sort={order}>
                <Button class="link" does={change.reform(move |()| sorted.clone())}>{title}</Button>
            </th>
        }
    };
    let onduplicate = {
        let holding = holding.clone();
        change.reform(move |duplicate| with_copy_held(holding.clone(), duplicate))
    };
    let names_namespace = !list.rows.iter().map(|row| &row.target.namespace).all_equal();
    let row = |(at, row): (usize, &ServerRow)| {
        // Servers with only a `generateName` can share it.
        let Target { namespace, name, .. } = &row.target;
        let namesakes =
            list.rows[..at].iter().filter(|other| (&other.target.namespace, &other.target.name) == (namespace, name));
        let key = format!("{namespace}/{name}/{}", namesakes.count());
        html! { <Server {key} row={row.clone()} {names_namespace} onduplicate={&onduplicate} /> }
    };
    let paged = released.clone();
    let left_out = count.saturating_sub(list.valid);
    let left_out =
        (left_out > 0).then(|| format!("Left out because of errors: {}. ", words::count(left_out, "GameServer")));
    html! {
        <>
            <Lead>{left_out}{&list.summary}</Lead>
            {children.clone()}
            <Pager label="GameServers" total={list.total} window={query.window.clone()}
                onchange={change.reform(move |window| ServersQuery { window, ..paged.clone() })} />
            <Scroller label="GameServers">
                <table class="editable cards">
                    <thead><tr>{for COLUMNS.map(heading)}<th>{"Actions"}</th></tr></thead>
                    <tbody onfocusin={change.reform(move |_| holding.clone())}>
                        {for list.rows.iter().enumerate().map(row)}
                    </tbody>
                </table>
            </Scroller>
        </>
    }
}

/// The copy comes right under its original.
fn with_copy_held(mut query: ServersQuery, Duplicate { original, copy }: Duplicate) -> ServersQuery {
    query.held.retain(|held| *held != copy);
    let at = query.held.iter().position(|held| *held == original).map_or(0, |at| at + 1);
    query.held.insert(at, copy);
    query
}
