//! The list of GameServers, and what they add up to.

mod row;
mod table;

use allocsim::workbench::features::{SampleObjects, totals};
use allocsim::workbench::{Edit, Ordered, Target};
use allocsim::{Diagnostic, Severity};
use allocsim_model::{Action, View};
use itertools::Itertools;
use yew::prelude::*;

use super::sample_servers::SampleServersOffer;
use crate::context::{use_locked, use_page};
use crate::views::AnswerProps;
use crate::widgets::{Button, Lead, Section, TableView};
use table::ServerTable;

/// How many Fleets and sets samples are offered for.
const OWNERS: usize = 50;

#[component]
pub fn ServersView(AnswerProps { answer }: &AnswerProps) -> Html {
    let report = &answer.report;
    let count = answer.count_of("GameServer");
    let table = totals::table(&report.totals);
    let owners = report.totals.iter().ordered_by_key(|totals| totals.servers > 0).take(OWNERS);
    let owners: Vec<Target> = owners.map(|owner| Target::new(&owner.kind, &owner.namespace, &owner.name)).collect();
    let is_refused =
        |finding: &&Diagnostic| finding.severity == Severity::Error && finding.kind.as_deref() == Some("GameServer");
    let has_valid = count
        > report.diagnostics.iter().filter(is_refused).unique_by(|finding| (&finding.namespace, &finding.name)).count();
    let text = if count == 0 { "Paste `kubectl get gameservers -o yaml`, or make some up." } else { "" };
    let samples = html! {
        if has_valid || !owners.is_empty() {
            <SampleServersOffer {answer} {owners} {text} />
        }
    };
    let runtime = use_page().runtime;
    let add_request = Callback::from(move |()| {
        runtime.send(Edit::Add(SampleObjects::Request(None)));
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
