//! What the next sync does to a Fleet.

use std::rc::Rc;

use allocsim::agones::{Fleet, FleetSet};
use allocsim::workbench::Answer as _;
use allocsim::workbench::features::{Control, SampleObjects, fleet as tables};
use allocsim::workbench::words::{self, number};
use allocsim::workbench::{Edit, Target};
use allocsim_model::axis::Axis;
use allocsim_model::numbers::NumberRange;
use allocsim_model::{Action, View};
use yew::prelude::*;

use super::EntryProps;
use super::now::Now;
use super::timeline_offer::TimelineOffer;
use crate::context::use_page;
use crate::widgets::marks::{length, rect};
use crate::widgets::{
    Button, Captioned, Figure, NumberField, Section, SourceLink, TableView, Tick, headline, prose, x_axis,
};

const LEGEND: [(&str, &str); 3] =
    [("layer-allocated", "Allocated"), ("layer-ready", "Ready"), ("layer-starting", "other servers")];
/// The table has the others.
const SETS: usize = 12;

#[component]
pub fn FleetView(EntryProps { answer, index }: &EntryProps) -> Html {
    let runtime = use_page().runtime;
    let fleet = Rc::new(answer.report.fleets[*index].clone());
    // Setting "now" makes a timeline, whose tab would otherwise open in the middle of it.
    let stay = runtime.on(|_| Action::SelectView(Some(View::Fleet)));
    let target = Target::new("Fleet", &fleet.namespace, &fleet.name);
    let add = Edit::Add(SampleObjects::Autoscaler(target.clone()));
    let resize = move |replicas| Edit::Control(target.clone(), Control::FleetReplicas(replicas));
    let table = {
        let fleet = fleet.clone();
        move |()| tables::sets(&fleet)
    };
    html! {
        <>
            {headline(fleet.headline())}
            <p class="note">{prose(&fleet.basis)}</p>
            if answer.is_timed(&fleet) {
                <div onfocusin={stay.reform(drop)} onclick={stay.reform(drop)}><Now title="Now" {answer} /></div>
            }
            <div class="row wide-numbers">
                <Captioned title="Replicas">
                    <NumberField label="Replicas" value={fleet.replicas as i64} bounds={NumberRange::COUNT32} edit={resize} />
                </Captioned>
            </div>
            <Figure id="sets" title="GameServerSets" {table}>
                {sets(&fleet)}
            </Figure>
            if !fleet.deletions.is_empty() {
                <Section title="Servers that go">
                    <TableView label="Servers that go" table={tables::deletions(&fleet)} />
                </Section>
            }
            <TimelineOffer {answer} index={*index} />
            <Section title="Autoscaler">
                if let Some(autoscaler) = &fleet.autoscaler {
                    <TableView label="Policies" table={tables::entries(autoscaler)} />
                    <p class="note">{format!("It runs every {}.", words::duration(autoscaler.interval))}</p>
                } else {
                    <Button class="quiet" does={add}>{"+ Add an autoscaler"}</Button>
                }
            </Section>
        </>
    }
}

/// A bar of the servers that each set has, and a line at the size that it gets.
fn sets(fleet: &Fleet) -> Html {
    let largest = fleet.sets.iter().map(|set| set.servers.max(set.replicas)).max().unwrap_or(0);
    let axis = Axis::up_to(largest as f64, 5, 1.0);
    let most = axis.end();
    let row = |set: &FleetSet| {
        let [allocated, ready, servers] = [set.allocated, set.ready, set.servers].map(|count| count as f64 / most);
        let holds = match set.servers {
            0 => "No servers yet".to_owned(),
            servers => format!(
                "{} Allocated and {} Ready, of {}",
                number(set.allocated),
                number(set.ready),
                words::count(servers, "server")
            ),
        };
        let x = length(set.replicas as f64 / most);
        html! {
            <div class="set">
                <div class="set-title">
                    <SourceLink to={set.location.clone()}><strong>{tables::set_name(set)}</strong></SourceLink>
                    <span class="chip">{if set.active { "active" } else { "old" }}</span>
                    <strong class="number">
                        {format!("{} → {}", number(set.previous_replicas), number(set.replicas))}
                    </strong>
                </div>
                <p class="note">{format!("{holds}; {}.", set.reason)}</p>
                <svg class="track" aria-hidden="true">
                    <svg y="4" height="16">
                        {rect("mark layer-starting", 0.0, servers)}
                        {rect("mark layer-ready", 0.0, allocated + ready)}
                        {rect("mark layer-allocated", 0.0, allocated)}
                    </svg>
                    <line class="exact" x1={x.clone()} x2={x} y2="100%" />
                </svg>
            </div>
        }
    };
    html! {
        <>
            {for fleet.sets.iter().take(SETS).map(row)}
            {x_axis(&Tick::counting(axis))}
            <div class="legend">
                for (class, name) in LEGEND {
                    <span><span class={classes!("key", "solid", class)} />{name}</span>
                }
                <span><span class="key upright" />{"replicas after the sync"}</span>
                <span>{&fleet.strategy}</span>
            </div>
        </>
    }
}
