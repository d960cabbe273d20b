//! The page's top bar, and the panels that open under it.

use allocsim_model::examples::{EXAMPLES, Example};
use allocsim_model::record::DraftId;
use allocsim_model::{Action, DraftAction, Listed, Origin};
use yew::prelude::*;

use super::drafts::Drafts;
use super::logo::Logo;
use super::sharing::{EmbedPanel, ExportPanel, SharePanel, Shared};
use crate::context::{Page, use_page};
use crate::widgets::{Button, Choice, Select};

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Drafts,
    Share,
    Embed,
    Export,
}

impl Panel {
    fn title(self) -> &'static str {
        ["Drafts", "Share", "Embed", "Export"][self as usize]
    }
}

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub drafts: Vec<Listed>,
    pub shown: DraftId,
    pub origin: Origin,
    pub shared: Shared,
}

#[component]
pub fn Header(HeaderProps { drafts, shown, origin, shared }: &HeaderProps) -> Html {
    let host = use_page().host;
    let open = use_state(|| None);
    let set_open = use_callback(open.setter(), |panel, open| open.set(panel));
    let opener = |panel: Panel| {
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
    let draft = |draft: &Listed| Choice {
        group: Some("Your drafts"),
        ..Choice::new(&draft.name, draft.id == *shown, Action::Draft(draft.id.clone(), DraftAction::Show))
    };
    let example = |example: &Example| Choice {
        group: Some(example.group),
        id: Some(example.id.to_owned()),
        ..Choice::new(example.title, *origin == Origin::Example(example.id), Action::OpenExample(example.id.to_owned()))
    };
    let kept = drafts.iter().filter(|draft| !draft.is_deleted);
    let choices: Vec<Choice> = kept.map(draft).chain(EXAMPLES.iter().map(example)).collect();
    html! {
        <header {onkeydown}>
            <div class="top">
                <div class="brand"><Logo /><h1>{"allocsim"}</h1><p>{"What would these manifests do, and why?"}</p></div>
                <div class="tools">
                    <Select class="examples" label="Examples and drafts" placeholder="Examples and drafts" {choices} />
                    {opener(Panel::Drafts)}
                    <Button does={Action::NewDraft}>{"New"}</Button>
                    <Opener label="Open files" is_folder=false />
                    <Opener label="Open folder" is_folder=true />
                    {for [Panel::Share, Panel::Embed, Panel::Export].map(opener)}
                    <Button class="icon" label="Switch between light and dark" repeats=true
                        does={Callback::from(move |()| host.toggle_theme())}>{"◐"}</Button>
                </div>
            </div>
            if let Some(panel) = *open {
                <section class="panel" aria-label={panel.title()}>
                    <div class="heading">
                        <h2>{panel.title()}</h2>
                        <Button class="icon" label="Close" does={close}>{"×"}</Button>
                    </div>
                    {match panel {
                        Panel::Drafts => html! { <Drafts drafts={drafts.clone()} shown={shown.clone()} /> },
                        Panel::Share => html! { <SharePanel ..shared.clone() /> },
                        Panel::Embed => html! { <EmbedPanel ..shared.clone() /> },
                        Panel::Export => html! { <ExportPanel ..shared.clone() /> },
                    }}
                </section>
            }
        </header>
    }
}

#[derive(Properties, PartialEq)]
struct OpenerProps {
    label: &'static str,
    is_folder: bool,
}

#[component]
fn Opener(&OpenerProps { label, is_folder }: &OpenerProps) -> Html {
    let Page { runtime, host, .. } = use_page();
    let onchange = move |event: Event| runtime.open(&host, host.picked(&event.target_unchecked_into()));
    html! {
        <label class="button">
            {label}<input type="file" multiple=true webkitdirectory={is_folder} {onchange} />
        </label>
    }
}
