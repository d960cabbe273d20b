//! A Fleet over time.

mod charts;
mod cluster_charts;
mod events;
mod inputs;
mod load;
mod moment;
mod player;
mod settings;
mod shapes;

use std::rc::Rc;

use allocsim::workbench::features::timeline::{self, TimelineQuery, loads, pools};
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Answer as _, Target};
use allocsim_model::{Action, View};
use yew::prelude::*;

use super::EntryProps;
use super::now::Now;
use crate::context::{use_detail, use_page};
use crate::widgets::{More, Offer, Section, TableView, headline, prose};
use load::Points;
use player::Player;
use settings::Settings;
pub(super) use shapes::{Frame, highest};

#[component]
pub fn TimelineView(EntryProps { answer, index }: &EntryProps) -> Html {
    let is_full = use_page().is_full;
    let entry = Rc::new(answer.report.timelines[*index].clone());
    let fleet = Target::new("Fleet", &entry.namespace, &entry.name);
    let detail = use_detail(Some(DetailQuery::Timeline(TimelineQuery::Picture(fleet.clone()))));
    let picture = use_memo(detail, |detail| match detail.as_deref() {
        Some(Detail::Timeline(timeline::TimelineDetail::Picture(picture))) => Some(Rc::new((**picture).clone())),
        _ => None,
    });
    let lead = html! { <div class="timeline-lead">{headline(entry.headline())}</div> };
    let Some(picture) = (*picture).as_ref().filter(|picture| picture.controls.fleet == fleet) else {
        return html! { <>{lead}</> };
    };
    let controls = Rc::new(picture.controls.clone());
    let is_scheduled = answer.report.fleets.iter().any(|own| own.location == entry.location && answer.is_timed(own));
    html! {
        <>
            {lead}
            <div class="stage">
                <Player entry={&entry} {picture} shows_clock={is_scheduled || controls.has_forecast || answer.has_own_time()}>
                    <Settings controls={&controls} />
                </Player>
            </div>
            <p class="note">{prose(&entry.basis)}</p>
            if is_scheduled {
                <Now title="Starts at" {answer} />
            }
            <More about="What the peak needs, how large a buffer, and the load point by point.">
                if let Some(fit) = &entry.peak_fit {
                    <Section title="Does the peak fit?">
                        <p class={classes!((fit.placed < fit.servers).then_some("warning"))}>{prose(&fit.summary)}</p>
                    </Section>
                }
                if loads::is_worth_showing(&answer.report.loads) {
                    <Section title="Each load">
                        <TableView label="Each load" table={loads::table(&answer.report.loads)} />
                    </Section>
                }
                if !answer.report.pools.is_empty() {
                    <Section title="Node pools">
                        <TableView label="Node pools" table={pools::table(&answer.report.pools)} />
                    </Section>
                }
                if entry.requests > 0 && (is_full || entry.advice.is_some()) {
                    <Section title="How large a buffer?">
                        if let Some(advice) = &entry.advice {
                            <p class="sum">{prose(&advice.summary)}</p>
                        }
                        if is_full {
                            <Offer label="Show the plan" does={Action::SelectView(Some(View::Plan))}
                                missing="The plan has the sizes that would do in each cluster, and what they cost." />
                        }
                    </Section>
                }
                if controls.arrivals.is_some() {
                    <Section title="The load, point by point">
                        <Points controls={&controls} />
                    </Section>
                }
            </More>
        </>
    }
}
