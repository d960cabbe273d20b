//! The points of the load.

use std::rc::Rc;

use allocsim::workbench::features::timeline::{Controls, Item, Point};
use allocsim::workbench::{Edit, limits, words};
use allocsim_model::axis::time_step;
use allocsim_model::numbers::Bounds;
use yew::prelude::*;

use crate::widgets::{Button, DurationField, NumberField, what_if};

/// Any length of time that a timeline takes.
pub const LENGTH: Bounds = Bounds::new(1, limits::TIMELINE_SECONDS as i64);
/// The editor is the better place for more.
const POINTS: usize = 48;

#[derive(Properties, PartialEq)]
pub struct ControlsProps {
    pub controls: Rc<Controls>,
}

/// The edit that sets one of an item's times.
pub fn time_of<T: Clone + 'static>(item: &Item<T>, key: &'static str) -> Callback<u32, Edit> {
    let item = item.clone();
    Callback::from(move |seconds| what_if(item.set(key, &words::duration(seconds))))
}

#[component]
pub fn Points(ControlsProps { controls }: &ControlsProps) -> Html {
    let points = &controls.points;
    let row = |(index, point): (usize, &Item<Point>)| {
        let nth = format!("{} point", words::ordinal(index + 1));
        let item = point.clone();
        html! {
            <div class="point">
                <DurationField label={format!("Time of the {nth}")} seconds={point.value.at}
                    bounds={Bounds::new(0, LENGTH.most)} edit={time_of(point, "at")} />
                <NumberField label={format!("Requests a minute at the {nth}")} value={point.value.per_minute}
                    bounds={Bounds::new(0, limits::TIMELINE_REQUESTS)}
                    edit={move |rate: i64| what_if(item.set("perMinute", &rate))} />
                <Button class="icon remove" label={format!("Remove the {nth}")} does={what_if(point.remove(None))}>
                    {"×"}
                </Button>
            </div>
        }
    };
    let add = what_if(controls.add_point(time_step(controls.duration, 10)));
    html! {
        <>
            <p class="note">{"From each time on, this many requests come in a minute."}</p>
            <div class="points">{for points.iter().enumerate().take(POINTS).map(row)}</div>
            if points.len() < POINTS {
                <Button class="quiet" does={add}>{"+ Add a point"}</Button>
            } else if points.len() > POINTS {
                <p class="note">{format!("The other {} are in the editor.", words::number(points.len() - POINTS))}</p>
            }
        </>
    }
}
