//! A plot with its axes. Marks are placed in percent, so it fills any width and its text keeps its size.

use allocsim::workbench::words;
use allocsim_model::axis::Axis;
use yew::prelude::*;

use super::marks::length;

#[derive(Clone, PartialEq)]
pub struct Tick {
    /// As a share of its axis.
    pub at: f64,
    pub label: String,
}

impl Tick {
    pub fn along(axis: Axis, label: impl Fn(f64) -> String) -> Vec<Self> {
        axis.ticks().map(|value| Self { at: value / axis.end(), label: label(value) }).collect()
    }

    pub fn counting(axis: Axis) -> Vec<Self> {
        Self::along(axis, |value| words::number(value as usize))
    }
}

#[derive(Properties, PartialEq)]
pub struct PlotProps {
    pub label: AttrValue,
    /// In pixels.
    pub height: u32,
    pub y: Vec<Tick>,
    /// Without any, it shares the axis of the plot below.
    #[prop_or_default]
    pub x: Vec<Tick>,
    pub children: Html,
}

#[component]
pub fn Plot(PlotProps { label, height, y, x, children }: &PlotProps) -> Html {
    /// Room above and below the plot, for the outermost labels.
    const MARGIN: u32 = 7;
    let outer = (height + 2 * MARGIN).to_string();
    let level = |tick: &Tick| format!("{:.1}", f64::from(MARGIN) + (1.0 - tick.at) * f64::from(*height));
    html! {
        <div class="plot">
            <svg class="y-axis" height={outer.clone()} aria-hidden="true">
                for tick in y {
                    <text x="100%" y={level(tick)} dx="-6" dy="4" text-anchor="end">{&tick.label}</text>
                }
            </svg>
            <svg class="plot-area" height={outer} role="img" aria-label={label}>
                for tick in y {
                    <line class={if tick.at > 0.0 { "gridline" } else { "baseline" }} x2="100%"
                        y1={level(tick)} y2={level(tick)} />
                }
                <svg y={MARGIN.to_string()} height={height.to_string()} overflow="visible">{children.clone()}</svg>
            </svg>
            if !x.is_empty() {
                {x_axis(x)}
            }
        </div>
    }
}

/// Where it is narrow, every second label gives way.
pub fn x_axis(ticks: &[Tick]) -> Html {
    let anchor = |tick: &Tick| match tick.at {
        ..0.02 => "start",
        0.96.. => "end",
        _ => "middle",
    };
    html! {
        <svg class="x-axis" height="20" aria-hidden="true">
            <line class="baseline" x2="100%" />
            for (index, tick) in ticks.iter().enumerate() {
                <line class="baseline" x1={length(tick.at)} x2={length(tick.at)} y2="4" />
                <text class={classes!((ticks.len() > 4 && index % 2 == 1).then_some("minor"))} x={length(tick.at)}
                    y="16" text-anchor={anchor(tick)}>{&tick.label}</text>
            }
        </svg>
    }
}
