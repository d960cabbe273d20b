//! The points of the load.

use std::rc::Rc;

use allocsim::workbench::features::timeline::{Controls, Load, Point, set_load};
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

/// The load with `new` in the place of the point at `index`.
fn replace(load: &Load, index: usize, new: Option<Point>) -> Edit {
    let mut points = load.points().to_vec();
    points.splice(index..(index + 1).min(points.len()), new);
    what_if(set_load(&Load::new(points)))
}

#[component]
pub fn Points(ControlsProps { controls }: &ControlsProps) -> Html {
    let points = controls.load.points();
    let row = |(index, &point): (usize, &Point)| {
        let nth = format!("{} point", words::ordinal(index + 1));
        let load = controls.load.clone();
        let change = Callback::from(move |point| replace(&load, index, Some(point)));
        html! {
            <div class="point">
                <DurationField label={format!("Time of the {nth}")} seconds={point.at} bounds={Bounds { least: 0, ..LENGTH }}
                    edit={change.reform(move |at| Point { at, ..point })} />
                <NumberField label={format!("Requests a minute at the {nth}")} value={point.per_minute}
                    bounds={Bounds::new(0, controls.highest_peak())} edit={change.reform(move |per_minute| Point { per_minute, ..point })} />
                <Button class="icon remove" label={format!("Remove the {nth}")} does={replace(&controls.load, index, None)}>{"×"}</Button>
            </div>
        }
    };
    let next = points.last().map_or(Point { at: 0, per_minute: 10 }, |&last| Point {
        at: (last.at + time_step(controls.duration, 10)).min(limits::TIMELINE_SECONDS),
        ..last
    });
    html! {
        <>
            <p class="note">{"From each time on, this many requests come in a minute."}</p>
            <div class="points">{for points.iter().enumerate().take(POINTS).map(row)}</div>
            if points.len() < POINTS {
                <Button class="quiet" does={replace(&controls.load, points.len(), Some(next))}>{"+ Add a point"}</Button>
            } else if points.len() > POINTS {
                <p class="note">{format!("The other {} are in the editor.", words::number(points.len() - POINTS))}</p>
            }
        </>
    }
}
