//! What rules a KubeBlocks component's pods get, and where each came from.

mod controls;

use allocsim::kube::Origin;
use allocsim::kubeblocks::{Merge, Setting, Version};
use allocsim::scheduling::{NodeTerm, Rule, Scheduling};
use allocsim::workbench::Titled;
use allocsim::workbench::features::{Detail, scheduling};
use yew::prelude::*;

use crate::ui::Ui;
use crate::widgets::chart::figure;
use crate::widgets::{div, element, lead, more, paragraph, prose, section, snippet, source_link, table, text, when};

/// From its version to the next one, or to the newest from the one before.
pub fn upgrade_query(entry: &Scheduling) -> Option<scheduling::Query> {
    let own = entry.kubeblocks.as_ref()?.version;
    let &[from, to] = Version::ALL.windows(2).rfind(|pair| pair.contains(&own))? else { return None };
    Some(scheduling::Query::Upgrade { title: entry.title(), from, to })
}

fn origin_class(origin: Origin) -> String {
    format!("origin{}", origin as usize)
}

pub fn view(ui: &Ui, entry: &Scheduling) -> Vec<Html> {
    let Some(merge) = &entry.kubeblocks else { return Vec::new() };
    let flow = || {
        let layers = [Origin::Cluster, Origin::Component, Origin::DataPlane].map(|origin| layer(ui, merge, origin));
        vec![
            div("layers", layers.into()),
            div(
                "card result",
                vec![text("h3", "", &format!("Each pod of {} carries", entry.full_name())), rules(ui, entry)],
            ),
        ]
    };
    let details = || {
        vec![
            upgrade(ui),
            controls::data_plane(ui, merge),
            when(!entry.yaml.is_empty(), || {
                section("The pod's YAML", vec![snippet(ui, "the pod's YAML", &entry.yaml)])
            }),
        ]
    };
    vec![
        lead(prose(&entry.summary)),
        controls::version(ui, merge),
        figure(ui, "merge", "Where each rule comes from", &flow, &|| scheduling::settings(merge)),
        node_terms(ui, entry),
        controls::affinity(ui, entry, merge),
        more(ui, &details),
    ]
}

fn layer(ui: &Ui, merge: &Merge, origin: Origin) -> Html {
    let setting = |setting: &Setting| {
        let written = element(
            if setting.unused.is_some() { "s" } else { "span" },
            "",
            vec![text("strong", "", &setting.field), format!(" {}", setting.value).into()],
        );
        div(
            "setting",
            vec![
                source_link(ui, Some(&setting.location), written),
                paragraph("note", setting.unused.as_deref().unwrap_or_default()),
            ],
        )
    };
    let own = || merge.settings.iter().filter(|setting| setting.origin == origin);
    let flows = own().any(|setting| setting.unused.is_none());
    let card = [text("h3", "", origin.label())]
        .into_iter()
        .chain(own().map(setting))
        .chain([when(own().next().is_none(), || paragraph("note", "Nothing set"))]);
    div(
        &format!("layer {}", origin_class(origin)),
        vec![div("card", card.collect()), text("div", "arrow", if flows { "↓" } else { "" })],
    )
}

pub fn rules(ui: &Ui, entry: &Scheduling) -> Html {
    let rule = |rule: &Rule| {
        let parts = vec![
            source_link(ui, rule.location.as_ref(), prose(&rule.text)),
            text("span", "origin", rule.origin.label()),
        ];
        element("li", &format!("{} {}", origin_class(rule.origin), if rule.hard { "hard" } else { "" }), parts)
    };
    if entry.rules.is_empty() {
        paragraph("note", "No scheduling rules at all.")
    } else {
        element("ul", "rules", entry.rules.iter().take(200).map(rule).collect())
    }
}

pub fn node_terms(ui: &Ui, entry: &Scheduling) -> Html {
    let term = |term: &NodeTerm| {
        let heading = source_link(
            ui,
            term.location.as_ref(),
            Html::from_iter([text("strong", "", "all of"), " ".into(), text("span", "origin", term.origin.label())]),
        );
        element(
            "li",
            &origin_class(term.origin),
            vec![
                heading,
                element(
                    "ul",
                    "",
                    term.all_of.iter().map(|condition| element("li", "", vec![prose(condition)])).collect(),
                ),
            ],
        )
    };
    let tree = || {
        div(
            "tree",
            vec![text("strong", "", "any of"), element("ul", "", entry.node_terms.iter().take(50).map(term).collect())],
        )
    };
    when(!entry.node_terms.is_empty(), || section("A node must match", vec![tree()]))
}

fn upgrade(ui: &Ui) -> Html {
    let Some(Detail::Scheduling(scheduling::Detail::Upgrade { title, table })) = ui.detail() else {
        return Html::default();
    };
    let body = if table.rows.is_empty() {
        paragraph("note", "Nothing changes for this component.")
    } else {
        table::table(ui, title, table)
    };
    section(title, vec![body])
}
