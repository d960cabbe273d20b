//! The page's top bar, and the panels that open under it.

use allocsim_model::record::DraftId;
use allocsim_model::{Action, DraftSummary, Pane};
use yew::prelude::*;

use super::drafts::Drafts;
use super::logo::Logo;
use super::sharing::{EmbedPanel, ExportPanel, SharePanel, Shareable};
use crate::context::{Page, use_page};
use crate::widgets::{Button, Count};

const TAGLINE: &str = "See what Agones, KubeBlocks and Kubernetes would do with your manifests";

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Drafts,
    Share,
    Embed,
    Export,
}

impl Panel {
    fn title(self) -> &'static str {
        match self {
            Self::Drafts => "Drafts",
            Self::Share => "Share",
            Self::Embed => "Embed",
            Self::Export => "Export",
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub drafts: Vec<DraftSummary>,
    pub shown: DraftId,
    pub shared: Shareable,
    pub pane: Pane,
    pub findings: usize,
    pub shows_questions: bool,
}

#[component]
pub fn Header(props: &HeaderProps) -> Html {
    let &HeaderProps { pane, findings, shows_questions, .. } = props;
    let host = use_page().host;
    let manual = host.url("manual/index.html");
    // Only a narrow screen hides the tools in a menu.
    let is_menu_open = use_state(|| false);
    let set_menu = use_callback(is_menu_open.setter(), |is_open, menu| menu.set(is_open));
    let menu = *is_menu_open;
    let open = use_state(|| None);
    let set_open = use_callback(open.setter(), |panel, open| open.set(panel));
    let panel_button = |panel: Panel| {
        let pressed = *open == Some(panel);
        html! {
            <Button {pressed} does={set_open.reform(move |()| (!pressed).then_some(panel))}>{panel.title()}</Button>
        }
    };
    let close = set_open.reform(|()| None);
    let onkeydown = {
        let close = close.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                close.emit(());
            }
        }
    };
    html! {
        <header {onkeydown}>
            <div class={classes!("top", menu.then_some("menu-open"), shows_questions.then_some("greeting"))}>
                <div class="brand"><Logo /><h1>{"allocsim"}</h1></div>
                <p class="tagline">{TAGLINE}</p>
                <div class="segmented pane-switch" role="group" aria-label="Panes">
                    <Button pressed={pane == Pane::Answer} does={Action::ShowPane(Pane::Answer)}>{"Answer"}</Button>
                    <Button pressed={pane == Pane::Yaml} does={Action::ShowPane(Pane::Yaml)}>
                        {"YAML"}<Count {findings} />
                    </Button>
                </div>
                <Button class="menu" pressed={menu} does={set_menu.reform(move |()| !menu)}>{"Menu"}</Button>
                <div class="tools" onclick={set_menu.reform(|_| false)}>
                    <Button pressed={shows_questions} does={Action::ShowQuestions(!shows_questions)}>
                        {"Examples"}
                    </Button>
                    {panel_button(Panel::Drafts)}
                    <Button does={Action::NewDraft}>{"New"}</Button>
                    <FilePicker label="Open files" is_folder=false />
                    <FilePicker label="Open folder" is_folder=true />
                    {for [Panel::Share, Panel::Embed, Panel::Export].map(panel_button)}
                    if !manual.is_empty() {
                        <a class="button" href={manual} target="_blank" rel="noopener">{"Manual"}</a>
                    }
                    <Button label="Switch between light and dark" repeats=true
                        does={Callback::from(move |()| host.toggle_theme())}>{"◐"}</Button>
                </div>
            </div>
            if let Some(panel) = *open {
                {open_panel(panel, props, close)}
            }
        </header>
    }
}

fn open_panel(panel: Panel, HeaderProps { drafts, shown, shared, .. }: &HeaderProps, close: Callback<()>) -> Html {
    let body = match panel {
        Panel::Drafts => html! { <Drafts drafts={drafts.clone()} shown={shown.clone()} /> },
        Panel::Share => html! { <SharePanel ..shared.clone() /> },
        Panel::Embed => html! { <EmbedPanel ..shared.clone() /> },
        Panel::Export => html! { <ExportPanel ..shared.clone() /> },
    };
    html! {
        <section class="panel" aria-label={panel.title()}>
            <div class="heading">
                <h2>{panel.title()}</h2>
                <Button class="icon" label="Close" does={close}>{"×"}</Button>
            </div>
            {body}
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct FilePickerProps {
    label: &'static str,
    is_folder: bool,
}

#[component]
fn FilePicker(&FilePickerProps { label, is_folder }: &FilePickerProps) -> Html {
    let Page { runtime, host, .. } = use_page();
    let onchange = move |event: Event| runtime.open(&host, host.picked(&event.target_unchecked_into()));
    html! {
        <label class="button">
            {label}<input type="file" multiple=true webkitdirectory={is_folder} {onchange} />
        </label>
    }
}
