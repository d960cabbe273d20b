//! A chart with its title, which can be read as a table and saved as SVG.

use allocsim::workbench::Table;
use allocsim_model::export;
use yew::prelude::*;

use super::button::Button;
use super::table::TableView;
use crate::context::{Page, use_only_figure, use_page};

#[derive(Properties, PartialEq)]
pub struct FigureProps {
    /// In the name of its file, and in the element's `figure` attribute.
    pub id: &'static str,
    pub title: &'static str,
    /// Called only while the table is on show.
    pub table: Callback<(), Table>,
    /// What changes the chart, and is no part of its file.
    #[prop_or_default]
    pub controls: Html,
    pub children: Html,
}

#[component]
pub fn Figure(FigureProps { id, title, table, controls, children }: &FigureProps) -> Html {
    let Page { runtime, host, .. } = use_page();
    let is_only = use_only_figure() == Some(id);
    let is_table = use_state(|| false);
    let chart = use_node_ref();
    let save = {
        let (chart, name, title) = (chart.clone(), format!("allocsim-{id}.svg"), *title);
        Callback::from(move |()| {
            let caption = export::caveats(&runtime.model().answers).join(" ").replace('`', "");
            if let Some(chart) = chart.cast() {
                host.download_chart(&chart, &name, title, &caption);
            }
        })
    };
    let pressed = *is_table;
    let flip = Callback::from(move |()| is_table.set(!pressed));
    html! {
        <section class={classes!(is_only.then_some("only"))}>
            <div class="heading">
                <h2>{title}</h2>
                if !pressed {
                    <Button class="quiet" label={format!("SVG of: {title}")} does={save}>{"SVG"}</Button>
                }
                <Button class="quiet" label={format!("Table of: {title}")} {pressed} does={flip}>{"Table"}</Button>
            </div>
            if pressed {
                <TableView label={*title} table={table.emit(())} />
            } else {
                <div class="chart" ref={chart}>{children.clone()}</div>
            }
            {controls.clone()}
        </section>
    }
}
