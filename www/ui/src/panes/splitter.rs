//! The line between the panes, which a drag or the arrow keys move.

use web_sys::HtmlElement;
use yew::prelude::*;

/// The input's share of the width, in percent.
const USUAL: f64 = 34.0;
const LEAST: f64 = 15.0;
const MOST: f64 = 70.0;
const STEP: f64 = 2.0;

#[component]
pub fn Splitter() -> Html {
    let node = use_node_ref();
    let share = use_state_eq(|| USUAL);
    let set = use_callback(share.setter(), |wanted: f64, share| share.set(wanted.clamp(LEAST, MOST)));
    use_effect_with((node.clone(), *share), |(node, share)| {
        let input = node.cast::<HtmlElement>().and_then(|line| line.previous_element_sibling());
        if let Some(input) = input.map(wasm_bindgen::JsCast::unchecked_into::<HtmlElement>) {
            _ = input.style().set_property("flex-basis", &format!("{share}%"));
        }
    });
    let is_held = use_mut_ref(|| false);
    let (grabbed, released) = (is_held.clone(), is_held.clone());
    let onpointerdown = move |event: PointerEvent| {
        grabbed.replace(true);
        _ = event.target_unchecked_into::<HtmlElement>().set_pointer_capture(event.pointer_id());
    };
    let onpointerup = move |_| _ = released.replace(false);
    let dragged = set.clone();
    let onpointermove = move |event: PointerEvent| {
        let line = event.target_unchecked_into::<HtmlElement>();
        if *is_held.borrow()
            && event.buttons() == 1
            && let Some(panes) = line.parent_element()
        {
            dragged.emit(100.0 * f64::from(event.client_x()) / f64::from(panes.client_width().max(1)));
        }
    };
    let (now, keyed) = (*share, set.clone());
    let onkeydown = move |event: KeyboardEvent| match &*event.key() {
        "ArrowLeft" => keyed.emit(now - STEP),
        "ArrowRight" => keyed.emit(now + STEP),
        "Home" => keyed.emit(LEAST),
        "End" => keyed.emit(MOST),
        _ => {}
    };
    html! {
        <div ref={node} class="splitter" role="separator" tabindex="0" aria-label="Width of the YAML pane"
            aria-orientation="vertical" aria-valuemin={LEAST.to_string()} aria-valuemax={MOST.to_string()}
            aria-valuenow={format!("{now:.0}")} {onpointerdown} {onpointermove} {onpointerup} {onkeydown}
            ondblclick={set.reform(|_| USUAL)} />
    }
}
