//! Which server a request gets, and why not another.

use allocsim::workbench::Answer as _;
use allocsim::workbench::features::allocation::SendQuery;
use allocsim::workbench::features::grid::ServerRole;
use allocsim::workbench::features::{Detail, DetailQuery};
use allocsim::workbench::{Change, Edit, Window, limits, words};
use allocsim_model::numbers::NumberRange;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::EntryProps;
use super::request::{Request, request_target};
use super::sample_servers::SampleServersOffer;
use crate::context::use_detail;
use crate::widgets::{
    Button, Captioned, Grids, Legend, More, NumberField, Position, Section, TableView, headline, nothing,
    number_what_if, prose,
};

const PLAY_MILLISECONDS: u32 = 600;
const CHIPS: usize = 40;

static LEGEND: Legend = Legend {
    roles: &[
        (ServerRole::Picked, "just picked"),
        (ServerRole::Allocated, "Allocated"),
        (ServerRole::Ready, "Ready"),
        (ServerRole::Other, "not in the pool"),
    ],
    number_prefix: "×",
};

#[component]
pub fn AllocationView(EntryProps { answer, index }: &EntryProps) -> Html {
    let allocation = &answer.report.allocations[*index];
    let target = request_target(&answer.report, &allocation.namespace, &allocation.request, &allocation.location);
    let request = html! { <Request target={target.clone()} /> };
    let candidates = &allocation.candidates;
    let sends = allocation.picks.len();
    html! {
        <>
            {headline(allocation.headline())}
            <p class="note">{prose(&format!("Order of choice, for {}.", allocation.order))}</p>
            if allocation.verdicts.is_empty() {
                <SampleServersOffer {answer} owners={vec![target]}
                    text="Paste `kubectl get gameservers -o yaml` too, or make up some servers that fit this \
                        request." />
                {request}
            } else {
                if allocation.random && candidates.len() > 1 {
                    {equal_chances(candidates)}
                }
                if let Some(burst) = &allocation.burst {
                    <p class={if burst.together == burst.one_at_a_time { "note" } else { "warning" }}>
                        {burst.summary()}{" "}
                        <Button class="link undo" does={play_burst(burst.requests)}>{"Show this burst"}</Button>
                    </p>
                }
                <div class="row wide-numbers">
                    <Captioned title="Requests">
                        <NumberField label="Number of requests" value={sends as i64}
                            bounds={NumberRange::new(1, limits::REQUESTS)} edit={number_what_if(&["requests"])} />
                    </Captioned>
                    <Captioned title="Arriving together">
                        <NumberField label="Batch size" value={allocation.batch_size as i64}
                            bounds={NumberRange::new(1, limits::BATCH_SIZE)} edit={number_what_if(&["batchSize"])} />
                    </Captioned>
                </div>
                <Playback index={*index} {sends} {request} />
            }
        </>
    }
}

fn equal_chances(candidates: &[String]) -> Html {
    let count = words::number(candidates.len());
    let chance = words::percent(1.0 / candidates.len() as f64);
    html! {
        <div class="chips">
            for name in candidates.iter().take(CHIPS) {
                <span class="chip">{name}</span>
            }
            <span class="note">{format!("Each of {count} has a chance of {chance}. Below is one run.")}</span>
        </div>
    }
}

fn play_burst(requests: usize) -> Edit {
    Edit::WhatIf(["requests", "batchSize"].map(|key| Change::set(&[key], &requests)).into())
}

#[derive(Properties, PartialEq)]
struct PlaybackProps {
    index: usize,
    sends: usize,
    /// Its form, which stands between the picture and the reasons.
    request: Html,
}

#[derive(Clone, Copy, PartialEq)]
struct Player {
    /// From 1.
    send: usize,
    is_playing: bool,
}

impl Player {
    /// From the last send, playing starts over.
    fn advance(self, sends: usize) -> Self {
        let send = self.send % sends.max(1) + 1;
        Self { send, is_playing: send < sends }
    }

    fn toggle(self, sends: usize) -> Self {
        if self.is_playing { Self { is_playing: false, ..self } } else { self.advance(sends) }
    }
}

#[component]
fn Playback(&PlaybackProps { index, sends, ref request }: &PlaybackProps) -> Html {
    // The last send is on show until the user picks another.
    let state = use_state(|| Player { send: usize::MAX, is_playing: false });
    let player = Player { send: state.send.min(sends), ..*state };
    let window = use_state(Window::default);
    let detail =
        use_detail(Some(DetailQuery::Allocation(SendQuery { index, send: player.send, window: (*window).clone() })));
    let timed = state.setter();
    use_effect_with((player, sends), move |&(player, sends)| {
        let tick = player.is_playing.then(|| Timeout::new(PLAY_MILLISECONDS, move || timed.set(player.advance(sends))));
        move || drop(tick)
    });
    let Some(Detail::Allocation(detail)) = detail.as_deref() else { return nothing() };

    let set = Callback::from(move |player| state.set(player));
    let play = set.reform(move |()| player.toggle(sends));
    let filtered = window.setter();
    html! {
        <>
            if sends > 1 {
                <div class="row scale wide-numbers">
                    <Button class="primary play" does={play}>{if player.is_playing { "Pause" } else { "Play" }}</Button>
                    <Captioned title="Show request">
                        <Position label="Request to show" value={player.send} last={sends} has_slider=true
                            onpick={set.reform(|send| Player { send, is_playing: false })} />
                    </Captioned>
                </div>
                <p class="sum">{&detail.summary}</p>
            }
            <Grids id="allocation" grids={detail.grids.clone()} legend={&LEGEND} focus={window.filter.clone()}
                onpick={move |filter| filtered.set(Window { filter, offset: 0 })} />
            <More about="Why each other server is passed over." controls={request.clone()}
                picked={Some(window.filter.clone()).filter(|name| !name.is_empty())}>
                <Section title="Why not this one?">
                    <TableView label="Servers and clauses" table={detail.table.clone()} {window} />
                </Section>
            </More>
        </>
    }
}
