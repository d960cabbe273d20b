//! The marks of a timeline's charts. Time runs from left to right.

use std::fmt::Write;

use allocsim::workbench::features::timeline::{Layer, StackedSeries};
use allocsim::workbench::words;
use allocsim_model::axis::{Axis, time_step};
use yew::prelude::*;

use crate::widgets::Tick;
use crate::widgets::marks::{length, rect};

/// What a plot spans.
#[derive(Clone, Copy)]
pub struct Frame {
    pub duration: u32,
    pub axis: Axis,
    /// A curve has one of this many points of its series.
    pub stride: usize,
}

pub fn layer_class(layer: Layer) -> &'static str {
    match layer {
        Layer::FirstAllocated => "layer-allocated",
        Layer::FirstReady => "layer-ready",
        Layer::ShippedAllocated => "layer-new-allocated",
        Layer::ShippedReady => "layer-new-ready",
        Layer::Starting => "layer-starting",
    }
}

/// The top of each layer.
pub fn tops(stack: &StackedSeries) -> Vec<Vec<f32>> {
    let mut tops = stack.0.to_vec();
    for layer in 1..tops.len() {
        tops[layer] = tops[layer - 1].iter().zip(&tops[layer]).map(|(below, own)| below + own).collect();
    }
    tops
}

pub fn highest<'s>(values: impl IntoIterator<Item = &'s f32>) -> f64 {
    values.into_iter().copied().fold(0.0, f32::max).into()
}

impl Frame {
    pub fn new(duration: u32, most: f64, steps: u32) -> Self {
        Self { duration, axis: Axis::up_to(most, steps, 1.0), stride: 1 }
    }

    pub fn share(self, second: u32) -> f64 {
        f64::from(second.min(self.duration)) / f64::from(self.duration)
    }

    pub fn y_ticks(self) -> Vec<Tick> {
        let label = |value: f64| match self.axis.end() {
            10_000.0.. if value > 0.0 => format!("{}k", value / 1000.0),
            _ => words::number(value as usize),
        };
        Tick::along(self.axis, label)
    }

    pub fn x_ticks(self, parts: u32) -> Vec<Tick> {
        let seconds = (0..=self.duration).step_by(time_step(self.duration, parts) as usize);
        seconds.map(|second| Tick { at: self.share(second), label: words::duration(second) }).collect()
    }

    /// Within it, x is in seconds and y goes down from the axis' end.
    pub fn scaled(self, marks: Html) -> Html {
        html! {
            <svg viewBox={format!("0 0 {} {}", self.duration, self.axis.end())} preserveAspectRatio="none">{marks}</svg>
        }
    }

    pub fn points(self, corners: impl Iterator<Item = (f64, f64)>) -> String {
        let mut points = String::new();
        // A finer height than a pixel's would only add to a rendered page's weight.
        let decimals = usize::from(self.axis.end() < 300.0);
        for (second, value) in corners {
            _ = write!(points, "{second},{:.decimals$} ", self.axis.end() - value);
        }
        points
    }

    /// Each value stands in the middle of its seconds, and the outermost ones reach the edges.
    pub fn curve(self, series: &[f32], seconds: u32) -> impl DoubleEndedIterator<Item = (f64, f64)> {
        let end = f64::from(self.duration);
        let middles = series
            .iter()
            .enumerate()
            .step_by(self.stride)
            .map(move |(at, &value)| (((at as f64 + 0.5) * f64::from(seconds)).min(end), value));
        let first = series.first().map(|&value| (0.0, value));
        let last = series.last().map(|&value| (end, value));
        first.into_iter().chain(middles).chain(last).map(|(second, value)| (second, value.into()))
    }

    pub fn area(self, class: &str, corners: impl Iterator<Item = (f64, f64)>) -> Html {
        let floor = [(f64::from(self.duration), 0.0), (0.0, 0.0)];
        html! { <polygon class={format!("mark {class}")} points={self.points(corners.chain(floor))} /> }
    }

    pub fn line(self, class: &'static str, corners: impl Iterator<Item = (f64, f64)>) -> Html {
        html! { <polyline {class} points={self.points(corners)} vector-effect="non-scaling-stroke" /> }
    }

    /// From the top layer down, each over the one above it, so that no seam shows.
    pub fn stack(self, stack: &StackedSeries, seconds: u32) -> Html {
        let layers = Layer::ALL.into_iter().zip(&stack.0).zip(tops(stack)).rev();
        let used = layers.filter(|((_, own), _)| highest(*own) > 0.0);
        used.map(|((layer, _), top)| self.area(layer_class(layer), self.curve(&top, seconds))).collect()
    }

    /// A stretch of time, over the whole height.
    pub fn span(self, class: &'static str, start: u32, end: u32) -> Html {
        rect(class, self.share(start), self.share(end) - self.share(start))
    }

    pub fn vertical_line(self, class: &'static str, second: u32) -> Html {
        let x = length(self.share(second));
        html! { <line {class} x1={x.clone()} x2={x} y2="100%" /> }
    }
}
