//! The curves of the input's CSVs, and the load that each one is.

use allocsim::workbench::features::timeline::{
    self, ColumnForm, ColumnUsage, ForecastForm, Problem, Rate, ScenarioItem, SheetForm, TimelineQuery, Unit,
};
use allocsim::workbench::features::{Detail, DetailQuery, SampleObjects};
use allocsim::workbench::{Edit, words};
use allocsim_model::{Action, View};
use yew::prelude::*;

use super::AnswerProps;
use super::timeline::{Frame, highest};
use crate::context::{use_detail, use_page};
use crate::widgets::{
    AmountField, Button, Captioned, Lead, Offer, Plot, Position, Section, Select, SelectOption, SourceLink, nothing,
    prose, what_if,
};

const MOST_PLAYERS: usize = 1_000_000;

#[component]
pub fn ForecastView(AnswerProps { answer }: &AnswerProps) -> Html {
    // The first load makes a timeline, whose tab would otherwise open before the other columns have theirs.
    let stay = use_page().runtime.on(|_: Event| Action::SelectView(Some(View::Forecast)));
    let detail = use_detail(Some(DetailQuery::Timeline(TimelineQuery::Forecasts)));
    let typed_players = use_state(|| None);
    let Some(Detail::Timeline(timeline::TimelineDetail::Forecasts(form))) = detail.as_deref() else { return nothing() };
    let players = typed_players.unwrap_or(form.usual_players());
    let suggested = form.add_suggested(players);
    let policies = answer.report.routing.first().map(|routing| routing.namespace.clone());
    html! {
        <>
            <Lead>{prose(&form.summary())}</Lead>
            <div class="forecasts" onchange={&stay} onclick={stay.reform(MouseEvent::into)}>
                if form.requests.is_empty() {
                    <Offer label="Add a request" does={Edit::Add(SampleObjects::Request(policies))}
                        missing="A column is the load of a GameServerAllocation. Paste your Fleets and requests too." />
                } else if form.columns().any(|column| column.load.is_none()) {
                    <div class="row">
                        <Captioned title="Players in a match">
                            <Position label="Players in a match of a new load" value={players} last={MOST_PLAYERS}
                                onpick={move |players| typed_players.set(Some(players))} />
                        </Captioned>
                        if !suggested.is_empty() {
                            <Button class="primary" does={Edit::WhatIf(suggested)}>{"Match columns by name"}</Button>
                        }
                        if form.has_arrivals {
                            <span class="note">{prose("A load takes the place of the timeline's `arrivals`.")}</span>
                        }
                    </div>
                }
                {for form.sheets.iter().map(|own| sheet(form, own, players))}
            </div>
        </>
    }
}

fn problem(Problem { message, location }: &Problem) -> Html {
    html! { <p class="warning"><SourceLink to={location.clone()}>{prose(message)}</SourceLink></p> }
}

fn sheet(form: &ForecastForm, sheet: &SheetForm, players: usize) -> Html {
    html! {
        <Section title={sheet.name.clone()}>
            {sheet.problem.as_ref().map(problem)}
            if let Some(([first, last], _)) = &sheet.span {
                <p class="note">{format!("From {first} to {last}.")}</p>
            }
            <div class="columns">
                for own in &sheet.columns {
                    <div class="column" role="group" aria-label={own.name.clone()}>
                        <div class="small-title">
                            <strong>{&own.name}</strong>
                            if !own.curve.is_empty() {
                                <span class="note">{format!("up to {}", words::rate(highest(&own.curve)))}</span>
                            }
                        </div>
                        {sheet.span.as_ref().filter(|_| !own.curve.is_empty()).map(|span| curve(own, span.1))}
                        {own.problem.as_ref().map(problem)}
                        if !form.requests.is_empty() {
                            {request_choice(form, sheet, own, players)}
                        }
                        {own.load.as_ref().map(|load| unit_choice(&own.name, load))}
                    </div>
                }
            </div>
            if sheet.other_columns > 0 {
                <p class="note">{format!("{} more are not shown.", words::number(sheet.other_columns))}</p>
            }
        </Section>
    }
}

fn curve(column: &ColumnForm, seconds: f64) -> Html {
    let frame = Frame::new((seconds as u32).max(1), highest(&column.curve), 2);
    let step = f64::from(frame.duration) / (column.curve.len() - 1).max(1) as f64;
    let corners = (0..).zip(&column.curve).map(|(at, &value)| (f64::from(at) * step, f64::from(value)));
    html! {
        <Plot label={format!("{} over time", column.name)} height=64 y={frame.y_ticks()} x={frame.x_ticks(2)}>
            {frame.scaled(frame.area(if column.load.is_some() { "layer-allocated" } else { "layer-load" }, corners))}
        </Plot>
    }
}

fn request_choice(form: &ForecastForm, sheet: &SheetForm, column: &ColumnForm, players: usize) -> Html {
    let choice = |request: &String| match &column.load {
        Some(load) => SelectOption::new(request, load.value.request == *request, what_if(load.set("request", request))),
        None => SelectOption::new(request, false, Edit::WhatIf(form.add_load(sheet, &column.name, request, players))),
    };
    let removal = Vec::from_iter(column.load.iter().map(|load| load.remove(None)));
    let none = SelectOption::new("none", column.load.is_none(), Edit::WhatIf(removal));
    // A load may name a request that is not pasted.
    let is_stray = column.load.as_ref().is_some_and(|load| !form.requests.contains(&load.value.request));
    let stray = column.load.iter().filter(|_| is_stray).map(|load| &load.value.request);
    let choices = Vec::from_iter([none].into_iter().chain(form.requests.iter().chain(stray).map(choice)));
    html! {
        <div class="setting-row">
            <span class="caption">{"Request"}</span><Select label={format!("Request of {}", column.name)} {choices} />
        </div>
    }
}

fn unit_choice(column: &str, load: &ScenarioItem<ColumnUsage>) -> Html {
    let choice =
        |unit: Unit| SelectOption::new(unit.label(), unit == load.value.unit, Edit::WhatIf(load.set_unit(unit)));
    let edited = load.clone();
    let edit = move |players: f64| what_if(edited.set("csv.playersPerRequest", &Rate::from(players)));
    html! {
        <>
            <div class="setting-row">
                <span class="caption">{"Unit"}</span>
                <Select label={format!("Unit of {column}")} choices={Vec::from(Unit::ALL.map(choice))} />
            </div>
            if load.value.unit == Unit::Players {
                <div class="setting-row">
                    <span class="caption">{"Players in a match"}</span>
                    <AmountField label={format!("Players in a match of {column}")}
                        value={load.value.players_per_request} most={MOST_PLAYERS as i64} is_positive=true {edit} />
                </div>
            }
        </>
    }
}
