//! What belongs to the browser's tab: its address, its small storages, and its line to other tabs. An embed uses none.
//!
//! A browser may block any of them, and the page then does without.

use allocsim_model::record::DraftId;
use wasm_bindgen::JsValue;
use web_sys::{BroadcastChannel, Storage, window};

const PREFERS_DETAIL: &str = "allocsim.detail";
const OWN_DRAFT: &str = "allocsim.draft";

thread_local! {
    /// One for the tab, since a channel hears all others but not itself.
    static CHANNEL: Option<BroadcastChannel> = BroadcastChannel::new("allocsim.drafts").ok();
}

pub fn channel() -> Option<BroadcastChannel> {
    CHANNEL.with(Clone::clone)
}

pub fn tell_other_tabs() {
    if let Some(channel) = channel() {
        _ = channel.post_message(&JsValue::NULL);
    }
}

fn href() -> String {
    window().and_then(|window| window.location().href().ok()).unwrap_or_default()
}

/// Without a fragment.
pub fn address() -> String {
    href().split('#').next().unwrap_or_default().to_owned()
}

pub fn fragment_of(address: &str) -> &str {
    address.split_once('#').unwrap_or_default().1
}

pub fn fragment() -> String {
    fragment_of(&href()).to_owned()
}

pub fn drop_fragment() {
    if !fragment().is_empty()
        && let Some(history) = window().and_then(|window| window.history().ok())
    {
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&address()));
    }
}

fn session() -> Option<Storage> {
    window()?.session_storage().ok()?
}

pub fn own_draft() -> Option<DraftId> {
    session()?.get_item(OWN_DRAFT).ok()?.map(DraftId)
}

pub fn remember(id: &DraftId) {
    if let Some(storage) = session() {
        _ = storage.set_item(OWN_DRAFT, &id.0);
    }
}

fn local() -> Option<Storage> {
    window()?.local_storage().ok()?
}

pub fn local_storage() -> Vec<(String, String)> {
    let Some(storage) = local() else { return Vec::new() };
    let entry = |index| {
        let key = storage.key(index).ok()??;
        let value = storage.get_item(&key).ok()??;
        Some((key, value))
    };
    (0..storage.length().unwrap_or_default()).filter_map(entry).collect()
}

pub fn remove_local(key: &str) {
    if let Some(storage) = local() {
        _ = storage.remove_item(key);
    }
}

/// Whether the user last left the page with "More detail" open.
pub fn prefers_detail() -> bool {
    local().and_then(|storage| storage.get_item(PREFERS_DETAIL).ok()?).is_some()
}

pub fn set_prefers_detail(prefers_detail: bool) {
    match local() {
        Some(storage) if prefers_detail => _ = storage.set_item(PREFERS_DETAIL, "yes"),
        _ => remove_local(PREFERS_DETAIL),
    }
}
