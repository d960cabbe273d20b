//! The list of GameServers, and what they add up to.

mod row;

use std::rc::Rc;

use allocsim::workbench::features::totals::{self, Column, ServersQuery};
use allocsim::workbench::features::{Detail, DetailQuery, Sample};
use allocsim::workbench::{Edit, Target, Window, words};
use allocsim::{Diagnostic, Severity};
use allocsim_model::{Action, Answer, View};
use itertools::Itertools;
use yew::prelude::*;

use super::sample_servers::SampleServersOffer;
use crate::context::{use_detail, use_locked, use_page};
use crate::widgets::{Button, Lead, Pager, Scroller, Section, TableView};
use row::Server;

/// How many Fleets and sets samples are offered for.
const OWNERS: usize = 50;

const COLUMNS: [(Column, &str); 5] = [
    (Column::Name, "Server"),
    (Column::State, "State"),
    (Column::Node, "Node"),
    (Column::Counts, "Counts"),
    (Column::Labels, "Labels"),
];

#[derive(Properties, PartialEq)]
pub struct ServersViewProps {
    pub answer: Rc<Answer>,
}

#[component]
pub fn ServersView(ServersViewProps { answer }: &ServersViewProps) -> Html {
    let report = &answer.report;
    let count = answer.count_of("GameServer");
    let table = totals::table(&report.totals);
    let owners = report.totals.iter().sorted_by_key(|totals| totals.servers > 0).take(OWNERS);
    let owners: Vec<Target> = owners.map(|owner| Target::new(&owner.kind, &owner.namespace, &owner.name)).collect();
    let is_refused =
        |finding: &&Diagnostic| finding.severity == Severity::Error && finding.kind.as_deref() == Some("GameServer");
    let has_valid = count > report.diagnostics.iter().filter(is_refused).unique_by(|finding| &finding.name).count();
    let text = if count == 0 { "Paste `kubectl get gameservers -o yaml`, or make some up." } else { "" };
    let samples = html! {
        if has_valid || !owners.is_empty() {
            <SampleServersOffer {answer} {owners} {text} />
        }
    };
    let runtime = use_page().runtime;
    let add_request = Callback::from(move |()| {
        runtime.send(Edit::Add(Sample::Request(None)));
        runtime.send(Action::SelectView(Some(View::Allocation)));
    });
    let disabled = use_locked();
    html! {
        <>
            if count > 0 {
                <ServerTable {count}>
                    {samples}
                    if has_valid && report.allocations.is_empty() {
                        <div class="row">
                            <Button does={add_request} {disabled}>{"Add a request"}</Button>
                            <span class="note">{"See which of these a GameServerAllocation would get."}</span>
                        </div>
                    }
                </ServerTable>
            } else {
                <Lead>{"The input has no GameServers yet."}</Lead>
                {samples}
            }
            if table.total > 0 {
                <Section title="Totals"><TableView label="Totals" {table} /></Section>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ServerTableProps {
    /// How many the input has, valid or not.
    count: usize,
    /// What stands between the headline and the table.
    children: Html,
}

#[component]
fn ServerTable(&ServerTableProps { count, ref children }: &ServerTableProps) -> Html {
    let query = use_state(|| ServersQuery {
        sort: Column::Name,
        descending: false,
        window: Window::default(),
        held: Vec::new(),
    });
    let detail = use_detail(Some(DetailQuery::Totals((*query).clone())));
    let Some(Detail::Totals(list)) = detail.as_deref() else { return Html::default() };
    let change = {
        let query = query.clone();
        Callback::from(move |changed| query.set(changed))
    };
    // From the first edit on, rows keep their places, until the user sorts, filters or turns the page.
    let shown = list.rows.iter().map(|row| &row.target).filter(|target| !query.held.contains(target));
    let holding = ServersQuery { held: query.held.iter().chain(shown).cloned().collect(), ..(*query).clone() };
    let released = ServersQuery { held: Vec::new(), ..(*query).clone() };

    let heading = |(sort, title): (Column, &str)| {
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
        change.reform(move |(original, copy): (Target, Target)| {
            let mut holding = holding.clone();
            holding.held.retain(|held| *held != copy);
            holding.held.insert(holding.held.iter().position(|held| *held == original).map_or(0, |at| at + 1), copy);
            holding
        })
    };
    let names_namespace = !list.rows.iter().map(|row| &row.target.namespace).all_equal();
    let row = |(at, row): (usize, &totals::ServerRow)| {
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
