//! The page's top bar, and the bar at the foot of an embed.

use allocsim::workbench::query::Reply;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::state::{Action, Effect, Panel, Settings};
use crate::ui::Ui;
use crate::widgets::chart::{rect, svg};
use crate::widgets::controls::{button, labelled_button, toggle};
use crate::widgets::{div, element, text, when};

fn logo() -> Html {
    svg(
        "logo",
        vec![rect("mark c0", 0.0, 0.5, None), rect("mark c1", 0.56, 0.26, None), rect("mark c2", 0.88, 0.12, None)],
    )
}

pub fn for_page(ui: &Ui) -> Html {
    let panel = |name, panel| toggle(ui, "", name, ui.state.panel == Some(panel), Action::Panel(Some(panel)));
    let onchange = ui.send.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = super::files_of(input.files());
        // Otherwise opening the same file again would be no change.
        input.set_value("");
        Action::Effect(Effect::Open(files))
    });
    let tools = vec![
        examples(ui),
        html! { <label class="button">{"Open files"}<input type="file" multiple=true {onchange} /></label> },
        panel("Share", Panel::Share),
        panel("Embed", Panel::Embed),
        panel("Export", Panel::Export),
        labelled_button(ui, "icon", "◐", "Switch between light and dark", Action::Effect(Effect::ToggleTheme)),
    ];
    let brand = div(
        "brand",
        vec![logo(), text("h1", "", "allocsim"), text("p", "", "What would these manifests do, and why?")],
    );
    element("header", "top", vec![brand, div("tools", tools)])
}

fn examples(ui: &Ui) -> Html {
    let menu = ui.host.menu();
    let group = |items: &[[String; 3]]| {
        let options: Html =
            items.iter().map(|[_, id, title]| html! { <option value={id.clone()}>{title}</option> }).collect();
        html! { <optgroup label={items[0][0].clone()}>{options}</optgroup> }
    };
    let groups: Html = menu.as_chunks().0.chunk_by(|a, b| a[0] == b[0]).map(group).collect();
    let onchange = ui.send.reform(|event: Event| {
        Action::Effect(Effect::Choose(event.target_unchecked_into::<HtmlSelectElement>().value()))
    });
    let current = ui.host.chosen();
    let chosen = menu.as_chunks::<3>().0.iter().position(|item| item[1] == current).map_or(0, |at| at + 1);
    html! {
        <select class="examples" aria-label="Examples and drafts" data-chosen={chosen.to_string()} {onchange}>
            <option value="" disabled=true>{"Examples and drafts"}</option>{groups}
        </select>
    }
}

pub fn for_embed(ui: &Ui) -> Html {
    let settings = ui.state.settings;
    let full_page = match ui.state.shared.as_ref().map(|shared| &shared.reply) {
        Some(Reply::Shared { link: Some(link), secrets, .. }) => {
            let label = if *secrets > 0 { "Open in full page, without Secrets ↗" } else { "Open in full page ↗" };
            html! { <a href={format!("{}#{link}", ui.host.url("index.html"))} target="_blank" rel="noopener">{label}</a> }
        }
        Some(Reply::Shared { yaml, .. }) => button(
            ui,
            "quiet",
            "Too large for a link: download",
            Action::Effect(Effect::Download("allocsim.yaml", yaml.clone())),
        ),
        _ => Html::default(),
    };
    let credit = html! { <span class="credit" title={format!("Simulates {}", allocsim::workbench::document::upstream())}>{logo()}{"allocsim"}</span> };
    let yaml = toggle(
        ui,
        "quiet",
        "YAML",
        settings.editor,
        Action::Configure(Settings { editor: !settings.editor, ..settings }),
    );
    div(
        "foot",
        vec![
            credit,
            yaml,
            when(!settings.read_only, || button(ui, "quiet", "Reset", Action::Effect(Effect::Reset))),
            full_page,
        ],
    )
}
