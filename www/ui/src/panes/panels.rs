//! Sharing, embedding and exporting.

use allocsim::workbench::query::Reply;
use allocsim::workbench::words;
use yew::prelude::*;

use crate::state::{Action, Effect, Panel};
use crate::ui::Ui;
use crate::widgets::controls::{button, labelled_button};
use crate::widgets::{div, paragraph, snippet, text};

pub fn panel(ui: &Ui) -> Html {
    let Some(panel) = ui.state.panel else { return Html::default() };
    let current = ui.state.shared.as_ref().filter(|shared| shared.about.input == ui.state.input);
    let (title, body) = match (panel, current.map(|shared| &shared.reply)) {
        (Panel::Export, _) => ("Export", export(ui)),
        (Panel::Share, Some(Reply::Shared { link, yaml, secrets })) => {
            ("Share", [share(ui, link.as_deref(), yaml), left_out(*secrets)].concat())
        }
        (Panel::Embed, Some(Reply::Shared { link, yaml, secrets })) => {
            ("Embed", [embed(ui, link.as_deref(), yaml), left_out(*secrets)].concat())
        }
        _ => ("One moment", Vec::new()),
    };
    let heading =
        div("heading", vec![text("h2", "", title), labelled_button(ui, "icon", "×", "Close", Action::Panel(None))]);
    let onkeydown = ui.on_some(|event: KeyboardEvent| (event.key() == "Escape").then_some(Action::Panel(None)));
    html! { <section class="panel" aria-label={title} {onkeydown}>{heading}{Html::from_iter(body)}</section> }
}

fn left_out(secrets: usize) -> Vec<Html> {
    let message = format!("{} {} left out.", words::count(secrets, "Secret"), words::agree(secrets, "was", "were"));
    Vec::from_iter((secrets > 0).then(|| paragraph("warning", &message)))
}

fn share(ui: &Ui, link: Option<&str>, yaml: &str) -> Vec<Html> {
    let file = button(ui, "", "Download as a file", Action::Effect(Effect::Download("allocsim.yaml", yaml.to_owned())));
    let Some(link) = link else {
        return vec![
            paragraph("", "This is too much for a link. Send it as a file, which opens here just the same."),
            file,
        ];
    };
    let note = paragraph("note", "The link itself holds the text, the Scenario and the view. No server sees them.");
    vec![note, snippet(ui, "the link", &format!("{}#{link}", ui.host.url("index.html"))), file]
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn embed(ui: &Ui, link: Option<&str>, yaml: &str) -> Vec<Html> {
    let script = ui.host.url("embed.js");
    if script.is_empty() {
        return vec![paragraph(
            "",
            "An embed loads its code from a site, and this copy is a single file. Use the Embed button on a hosted copy.",
        )];
    }
    let attribute = |name: &str, value: Option<&str>| {
        value.map(|value| format!(" {name}=\"{}\"", escape(value).replace('"', "&quot;"))).unwrap_or_default()
    };
    let attributes = attribute("view", ui.state.current_view().map(|view| view.name()))
        + &attribute("scenario", ui.state.input.scenario.as_deref());
    let content = match link {
        Some(_) => format!("{attributes}><pre>\n{}</pre>", escape(yaml)),
        None => format!("{attributes} src=\"allocsim.yaml\">"),
    };
    let element = format!("<script type=\"module\" src=\"{script}\"></script>\n<alloc-sim{content}</alloc-sim>");
    let frame = link.map_or_else(
        || share(ui, None, yaml),
        |link| {
            let frame = format!(
                "<iframe src=\"{}#{link}\" title=\"allocsim\" width=\"100%\" height=\"640\"></iframe>",
                ui.host.url("embed.html")
            );
            vec![text("h3", "", "For a site that allows no scripts"), snippet(ui, "the iframe snippet", &frame)]
        },
    );
    [vec![text("h3", "", "With one script tag"), snippet(ui, "the element snippet", &element)], frame].concat()
}

fn export(ui: &Ui) -> Vec<Html> {
    let effect = |label, effect| button(ui, "", label, Action::Effect(effect));
    let buttons = vec![
        effect("Copy as Markdown", Effect::Markdown { copy: true }),
        effect("Download Markdown", Effect::Markdown { copy: false }),
        effect("Download the Report as JSON", Effect::DownloadReport),
    ];
    vec![
        paragraph("note", "The Markdown is made for a pull request. Each chart has its own SVG button."),
        div("row", buttons),
    ]
}
