//! The charts with their cursor, which can be dragged or played.

use std::rc::Rc;

use allocsim::timeline::Timeline;
use allocsim::workbench::features::timeline::{self, TimelinePicture};
use allocsim::workbench::{Table, words};
use gloo_timers::callback::Timeout;
use web_sys::Element;
use yew::prelude::*;

use super::charts::Charts;
use super::cluster_charts::ClusterCharts;
use super::moment::AtCursor;
use crate::context::use_kept;
use crate::widgets::{Figure, PlayButton, TimePosition, text_of};

const FRAME_MILLISECONDS: u32 = 80;
/// A whole timeline plays in this many.
const FRAMES: u32 = 200;

#[derive(Properties, PartialEq)]
pub struct TimelinePlayerProps {
    pub entry: Rc<Timeline>,
    pub picture: Rc<TimelinePicture>,
    /// Whether the date and the time of day mean anything to this timeline.
    pub shows_clock: bool,
    /// The controls that stand beside the chart.
    pub children: Html,
}

#[derive(Clone, Copy, PartialEq)]
struct TimeCursor {
    second: u32,
    is_playing: bool,
}

impl TimeCursor {
    /// From the end, playing starts over.
    fn advance(self, duration: u32) -> Self {
        let second = if self.second < duration { (self.second + duration.div_ceil(FRAMES)).min(duration) } else { 0 };
        Self { second, is_playing: second < duration }
    }
}

/// The share of a plot's width at which a pressed pointer is.
fn pressed_share(event: &PointerEvent) -> Option<f64> {
    let plot = event.target_dyn_into::<Element>()?.closest(".plot-area").ok()??.get_bounding_client_rect();
    (event.buttons() == 1).then(|| ((f64::from(event.client_x()) - plot.left()) / plot.width()).clamp(0.0, 1.0))
}

#[component]
pub fn Player(TimelinePlayerProps { entry, picture, shows_clock, children }: &TimelinePlayerProps) -> Html {
    let duration = picture.controls.duration;
    let (moved, keep) = use_kept(|kept| &kept.cursor);
    let is_playing = use_state(|| false);
    // Until the user moves it, it rests on what is most worth a look.
    let resting = entry.first_unserved.or(picture.controls.rollout.map(|rollout| rollout.at)).unwrap_or(duration);
    let cursor = TimeCursor { second: moved.unwrap_or(resting).min(duration), is_playing: *is_playing };
    let set = Callback::from(move |cursor: TimeCursor| {
        keep.emit(cursor.second);
        is_playing.set(cursor.is_playing);
    });

    let timed = set.clone();
    use_effect_with((cursor, duration), move |&(cursor, duration)| {
        let tick =
            cursor.is_playing.then(|| Timeout::new(FRAME_MILLISECONDS, move || timed.emit(cursor.advance(duration))));
        move || drop(tick)
    });
    let has_moved = cursor.second != resting;
    let play = set.reform(move |()| match cursor {
        TimeCursor { is_playing: true, second } => TimeCursor { second, is_playing: false },
        _ if has_moved => cursor.advance(duration),
        _ => TimeCursor { second: 0, is_playing: true },
    });
    let go_to = set.reform(|second| TimeCursor { second, is_playing: false });
    let oninput = go_to.reform(|event: InputEvent| text_of(&event).parse().unwrap_or(0));
    let onpick = go_to.clone();
    let point = Callback::from(move |event: PointerEvent| {
        if let Some(share) = pressed_share(&event) {
            go_to.emit((share * f64::from(duration)).round() as u32);
        }
    });

    let table = |of: fn(&Timeline) -> Table| {
        let entry = entry.clone();
        Callback::from(move |()| of(&entry))
    };
    let time = words::duration(cursor.second);
    html! {
        <>
            <div class="stage-chart" onpointerdown={&point} onpointermove={&point}>
                <Figure id="timeline" title="Servers over time" table={table(timeline::samples)}>
                    <Charts {entry} {picture} cursor={cursor.second} />
                </Figure>
                <div class="scrubber">
                    <PlayButton is_playing={cursor.is_playing} does={play} />
                    <input type="range" aria-label="Second to show" aria-valuetext={time}
                        min="0" max={duration.to_string()} value={cursor.second.to_string()} {oninput} />
                    <TimePosition label="Time to show" second={cursor.second} last={duration} {onpick} />
                </div>
            </div>
            <div class="stage-controls">{children.clone()}</div>
            <div class="stage-moment">
                <AtCursor fleet={picture.controls.fleet.clone()} second={cursor.second} {shows_clock} />
            </div>
            if !picture.chart.clusters.is_empty() {
                <div class="stage-clusters" onpointerdown={&point} onpointermove={&point}>
                    <Figure id="clusters" title="Each cluster" table={table(timeline::clusters)}>
                        <ClusterCharts {entry} {picture} cursor={cursor.second} />
                    </Figure>
                </div>
            }
        </>
    }
}
