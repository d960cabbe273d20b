//! Each cluster's chance of each position in the order of attempts.

use allocsim::workbench::features::routing as tables;
use allocsim::workbench::words;
use yew::prelude::*;

use super::shared::{RoutingProps, linked_name};
use crate::context::use_palette;
use crate::widgets::marks::colour_class;
use crate::widgets::{Figure, Scroller};

/// Positions in the heat map. The histogram and the table reach the others.
const POSITIONS: usize = 16;
const TABLE_POSITIONS: usize = 64;

#[component]
pub fn HeatMap(RoutingProps { routing }: &RoutingProps) -> Html {
    let palette = use_palette();
    let width = routing.losses.len();
    let chances =
        |name: &str| routing.clusters.get(name).into_iter().flat_map(|odds| odds.position.iter().take(POSITIONS));
    let table = {
        let routing = routing.clone();
        move |()| tables::positions(&routing, TABLE_POSITIONS)
    };
    html! {
        <Figure id="positions" title="Chance of each position" {table}>
            <Scroller label="Chance of each position">
                <table class="heat">
                    <thead><tr>
                        <th>{"Cluster"}</th>
                        for place in 1..=width.min(POSITIONS) {
                            <th>{words::ordinal(place)}</th>
                        }
                    </tr></thead>
                    <tbody>
                        for name in &routing.order {
                            <tr class={colour_class(palette.look(name))}>
                                <td>{linked_name(routing, name)}</td>
                                for &chance in chances(name) {
                                    <td class={format!("heat{}", (chance.sqrt() * 8.0).ceil() as u8)}>
                                        {if chance > 0.0 { words::percent(chance) } else { "·".to_owned() }}
                                    </td>
                                }
                            </tr>
                        }
                    </tbody>
                </table>
            </Scroller>
            <p class="note">
                {"The full order, as if every attempt failed. Outages do not change it."}
                if width > POSITIONS {
                    {format!(" These are the first {POSITIONS} of {width} positions.")}
                }
            </p>
        </Figure>
    }
}
