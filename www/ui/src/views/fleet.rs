//! What the next sync does to a Fleet.

use std::rc::Rc;

use allocsim::Report;
use allocsim::agones::{Fleet, FleetSet};
use allocsim::timeline::Timeline;
use allocsim::workbench::features::{Sample, fleet as tables, timeline};
use allocsim::workbench::words::{self, number};
use allocsim::workbench::{Edit, Target};
use allocsim_model::axis::Axis;
use allocsim_model::{Action, Answer, Command, Gesture, View};
use yew::prelude::*;

use super::now::Now;
use crate::context::{use_locked, use_page};
use crate::widgets::marks::{length, rect};
use crate::widgets::{BarAxis, Button, Figure, Lead, Section, SourceLink, TableView, Tick, prose};

const LEGEND: [(&str, &str); 3] =
    [("layer-allocated", "Allocated"), ("layer-ready", "Ready"), ("layer-starting", "other servers")];
/// The table has the others.
const SETS: usize = 12;

#[derive(Properties, PartialEq)]
pub struct FleetViewProps {
    pub answer: Rc<Answer>,
    /// In the Report's `fleets`.
    pub index: usize,
}

#[component]
pub fn FleetView(FleetViewProps { answer, index }: &FleetViewProps) -> Html {
    let runtime = use_page().runtime;
    let fleet = Rc::new(answer.report.fleets[*index].clone());
    // Setting "now" makes a timeline, whose tab would otherwise open in the middle of it.
    let stay = runtime.on(|_| Action::SelectView(Some(View::Fleet)));
    let add = Edit::Add(Sample::Autoscaler(Target::new("Fleet", &fleet.namespace, &fleet.name)));
    let tabled = fleet.clone();
    html! {
        <>
            <Lead>{prose(&fleet.summary)}</Lead>
            <p class="note">{prose(&fleet.basis)}</p>
            <Figure id="sets" title="GameServerSets" table={move |()| tables::sets(&tabled)}>
                <Sets fleet={&fleet} />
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
                    <div onfocusin={stay.reform(drop)} onclick={stay.reform(drop)}>
                        <Now title="Now" now={fleet.now.clone()} />
                    </div>
                } else {
                    <Button class="quiet" does={add}>{"+ Add an autoscaler"}</Button>
                }
            </Section>
        </>
    }
}

pub fn timeline_outcome(timeline: &Timeline) -> Html {
    html! {
        <p class={if timeline.unserved > 0 { "warning" } else { "note" }}>
            {"In the timeline: "}{prose(&timeline.summary)}
        </p>
    }
}

/// The Fleet's timeline in a sentence, or else the button that starts one.
#[component]
pub fn TimelineOffer(FleetViewProps { answer, index }: &FleetViewProps) -> Html {
    let runtime = use_page().runtime;
    let disabled = use_locked();
    let Report { fleets, timelines, .. } = &answer.report;
    let fleet = &fleets[*index];
    if answer.what_if(&["timeline", "arrivals"]).is_some() {
        let played = timelines.iter().filter(|timeline| timeline.location == fleet.location);
        return played.map(timeline_outcome).collect();
    }
    let start = Edit::WhatIf(timeline::starter(fleet));
    let title = (fleets.len() > 1).then(|| timeline::title(&fleet.namespace, &fleet.name));
    let play = Callback::from(move |()| {
        runtime.send(Action::Command(Command::Edit(start.clone(), Gesture::begin())));
        runtime.send(Action::SelectView(Some(View::Timeline)));
        if let Some(title) = title.clone() {
            runtime.send(Action::SelectEntry(title));
        }
    });
    html! {
        <div class="offer">
            <p>{"Does it keep up with players? Watch it scale, ship a build and lose a region."}</p>
            <Button class="primary" does={play} {disabled}>{"Play a timeline"}</Button>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct SetsProps {
    fleet: Rc<Fleet>,
}

/// A bar of the servers that each set has, and a line at the size that it gets.
#[component]
fn Sets(SetsProps { fleet }: &SetsProps) -> Html {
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
            <BarAxis ticks={Tick::counting(axis)} />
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
