//! A Fleet over time.

mod advice;
mod charts;
mod cluster_charts;
mod cost_curve;
mod events;
mod inputs;
mod load;
mod moment;
mod player;
mod settings;
mod shapes;

use std::rc::Rc;

use allocsim::workbench::features::timeline::{self, Query, Question};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Answer as _, Target, words};
use yew::prelude::*;

use super::EntryProps;
use super::now::Now;
use crate::context::use_detail;
use crate::widgets::{More, Section, headline, prose};
use advice::Advice;
use load::Points;
use player::Player;
use settings::Settings;

#[component]
pub fn TimelineView(EntryProps { answer, index }: &EntryProps) -> Html {
    let entry = Rc::new(answer.report.timelines[*index].clone());
    let fleet = Target::new("Fleet", &entry.namespace, &entry.name);
    let detail = use_detail(Some(DetailQuery::Timeline(Query { fleet: fleet.clone(), question: Question::Picture })));
    let picture = use_memo(detail, |detail| match detail.as_deref() {
        Some(Detail::Timeline(timeline::Detail::Picture(picture))) => Some(Rc::new((**picture).clone())),
        _ => None,
    });
    let others = answer.report.timelines.iter().filter(|other| other.unserved > 0 && other.location != entry.location);
    let others = words::and(others.map(|other| &other.name));
    let lead = html! {
        <div class="timeline-lead">
            {headline(entry.headline())}
            if !others.is_empty() {
                <p class="warning">
                    {format!("That is {}. Of the other Fleets, requests go unserved in {others}.", entry.name)}
                </p>
            }
        </div>
    };
    let Some(picture) = (*picture).as_ref().filter(|picture| picture.controls.fleet == fleet) else {
        return html! { <>{lead}</> };
    };
    let controls = Rc::new(picture.controls.clone());
    let is_scheduled = answer.report.fleets.iter().any(|own| own.location == entry.location && answer.is_timed(own));
    html! {
        <>
            {lead}
            <div class="stage">
                <Player entry={&entry} {picture} shows_clock={is_scheduled || answer.has_own_time()}>
                    <Settings controls={&controls} />
                </Player>
            </div>
            <p class="note">{prose(&entry.basis)}</p>
            if is_scheduled {
                <Now title="Starts at" {answer} />
            }
            <More>
                if let Some(fit) = &entry.peak_fit {
                    <Section title="Does the peak fit?">
                        <p class={classes!((fit.placed < fit.servers).then_some("warning"))}>{prose(&fit.summary)}</p>
                    </Section>
                }
                if entry.requests > 0 {
                    <Advice {answer} entry={&entry} controls={&controls} />
                }
                <Section title="The load, point by point">
                    <Points controls={&controls} />
                </Section>
            </More>
        </>
    }
}
