//! The outermost element, which handles what concerns the whole page: dropped files, keys and its tab's events.

use allocsim_model::Action;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, HashChangeEvent, window};
use yew::prelude::*;

use super::undo;
use crate::context::{Page, use_page};
use crate::runtime::{Runtime, tab};
use crate::widgets::marks::Patterns;

#[derive(Properties, PartialEq)]
pub struct FrameProps {
    pub class: Classes,
    pub takes_files: bool,
    pub children: Html,
}

#[component]
pub fn Frame(&FrameProps { ref class, takes_files, ref children }: &FrameProps) -> Html {
    let Page { runtime, host, is_full } = use_page();
    let node = use_node_ref();
    use_effect_with((runtime.clone(), node.clone()), move |(runtime, node)| {
        let listeners = listen(runtime, node, is_full);
        move || drop(listeners)
    });
    let ondragover = move |event: DragEvent| {
        if takes_files {
            event.prevent_default();
        }
    };
    let ondrop = move |event: DragEvent| {
        if takes_files
            && let Some(transfer) = event.data_transfer()
            && transfer.types().includes(&"Files".into(), 0)
        {
            event.prevent_default();
            runtime.open_dropped(&host, &transfer);
        }
    };
    let class = classes!("app", if is_full { "page" } else { "embed" }, class.clone());
    html! { <div ref={node} {class} {ondragover} {ondrop}><Patterns />{children.clone()}</div> }
}

/// An embed hears only the keys that are pressed inside it.
fn listen(runtime: &Runtime, node: &NodeRef, is_full: bool) -> Option<Vec<EventListener>> {
    let on = |target: &EventTarget, kind: &'static str, handle: fn(&Runtime, &Event)| {
        let runtime = runtime.clone();
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(target, kind, options, move |event| handle(&runtime, event))
    };
    let target: EventTarget = if is_full { window()?.into() } else { node.get()?.into() };
    let mut listeners =
        vec![on(&target, "keydown", undo::handle_shortcut), on(&target, "beforeinput", undo::handle_shortcut)];
    if is_full {
        listeners.extend([on(&target, "hashchange", open_link), on(&target, "beforeunload", warn_if_unsaved)]);
        listeners.extend(tab::channel().map(|channel| on(&channel, "message", |runtime, _| runtime.list_drafts())));
    }
    Some(listeners)
}

fn open_link(runtime: &Runtime, event: &Event) {
    let address = event.unchecked_ref::<HashChangeEvent>().new_url();
    let fragment = tab::fragment_of(&address);
    if !fragment.is_empty() {
        runtime.send(Action::OpenLink(fragment.to_owned()));
    }
}

fn warn_if_unsaved(runtime: &Runtime, event: &Event) {
    if runtime.model().has_unsaved_work() {
        event.prevent_default();
    }
}
