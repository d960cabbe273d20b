//! The marks of charts. Sizes are SVG attributes in percent: the content security policy allows no `style`.

use allocsim::workbench::words;
use allocsim_model::ClusterLook;
use yew::prelude::*;

use crate::context::use_palette;

/// A share as an SVG length.
pub fn length(share: f64) -> String {
    words::precise_percent(share.clamp(0.0, 1.0))
}

pub fn colour_class(look: ClusterLook) -> String {
    format!("c{}", look.colour)
}

/// As high as its SVG. `start` and `width` are shares of that one's width.
pub fn rect(class: impl Into<Classes>, start: f64, width: f64) -> Html {
    html! { <rect class={class.into()} x={length(start)} width={length(width)} height="100%" /> }
}

/// The hatchings that tell clusters apart once the colours run out, and the one for "unserved".
#[component]
pub fn Patterns() -> Html {
    html! {
        <svg class="defs" aria-hidden="true"><defs>
            for (number, angle) in (1..).zip([45, -45, 90]) {
                <pattern id={format!("hatch{number}")} width="5" height="5" patternUnits="userSpaceOnUse"
                    patternTransform={format!("rotate({angle})")}>
                    <rect class="hatch" width="1.5" height="5" />
                </pattern>
            }
        </defs></svg>
    }
}

#[derive(Properties, PartialEq)]
pub struct ClusterBarProps {
    /// None for the requests that go unserved.
    pub cluster: Option<AttrValue>,
    #[prop_or(1.0)]
    pub width: f64,
}

/// A bar in a cluster's colour and pattern.
#[component]
pub fn ClusterBar(ClusterBarProps { cluster, width }: &ClusterBarProps) -> Html {
    let palette = use_palette();
    let look = cluster.as_ref().map(|name| palette.look(name));
    let pattern = look.map_or(1, |look| look.pattern);
    html! {
        <>
            {rect(classes!("mark", look.map_or("unserved".to_owned(), colour_class)), 0.0, *width)}
            if pattern > 0 {
                <rect width={length(*width)} height="100%" fill={format!("url(#hatch{pattern})")} />
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct ClusterNameProps {
    /// None for the requests that go unserved.
    pub name: Option<AttrValue>,
}

/// A name with its swatch.
#[component]
pub fn ClusterName(ClusterNameProps { name }: &ClusterNameProps) -> Html {
    html! {
        <span class="cluster">
            <svg class="swatch" aria-hidden="true"><ClusterBar cluster={name.clone()} /></svg>
            {name.as_deref().map_or("unserved", words::name)}
        </span>
    }
}
