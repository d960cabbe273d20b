//! The core's exports to JavaScript. The npm package calls [`analyze`], and the page's worker holds a [`Workbench`].
//!
//! They are linked into one wasm module with `www/ui`, because two would each carry their own copy of the standard
//! library and of the Report's types.

use std::collections::HashMap;

use allocsim::workbench::query::{self, Reply};
use allocsim::workbench::share::Stored;
use allocsim::{File, Options};
use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Progress is told in steps of this much.
const PROGRESS_STEP: f64 = 0.02;

/// Maps arrive as `Map`s, because a plain object cannot hold a cluster that is named `__proto__`.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true))?)
}

/// Text crosses as bytes: for a string, wasm-bindgen may reserve three times its size, and wasm memory never shrinks.
#[wasm_bindgen]
pub fn analyze(utf8: Vec<u8>, scenario: Option<String>) -> Result<JsValue, JsError> {
    let mut options = Options::default();
    options.scenario = scenario.as_ref().map(|_| String::new());
    let mut files = vec![File::read("input.yaml", String::from_utf8(utf8)?)];
    files.extend(scenario.map(|scenario| File::read("scenario.json", scenario)));
    to_js(&allocsim::simulate(&files, &options))
}

/// The Report in a reply of [`Workbench::answer`], with the objects that `listing`, the same or an earlier reply, has.
/// `JSON.parse` would round its 64-bit numbers.
#[wasm_bindgen(js_name = reportIn)]
pub fn report_in(reply: &[u8], listing: &[u8]) -> Result<JsValue, JsError> {
    let read = |reply| match serde_json::from_slice(reply)? {
        Reply::Report(report) | Reply::Edited { report, .. } => Ok(report),
        _ => Err(JsError::new("the reply holds no Report")),
    };
    let mut report = read(reply)?;
    if reply != listing {
        report.objects = read(listing)?.objects;
    }
    to_js(&report)
}

#[wasm_bindgen]
pub fn complete(before: &str) -> Vec<String> {
    allocsim::workbench::complete::options(before)
}

#[wasm_bindgen(typescript_custom_section)]
const OPENED: &str = "
/** What a link or a draft holds, or else the reason why it cannot be opened. */
export type Opened = string | { files: { name: string; text: string }[]; scenario: string | null; view: string | null };";

#[wasm_bindgen(js_name = openLink, unchecked_return_type = "Opened")]
pub fn open_link(fragment: &str) -> Result<JsValue, JsError> {
    Stored::from_link(fragment).map_or_else(|reason| Ok(reason.into()), |stored| to_js(&stored))
}

#[wasm_bindgen(js_name = openDraft, unchecked_return_type = "Opened")]
pub fn open_draft(json: &str) -> Result<JsValue, JsError> {
    Stored::from_json(json).map_or_else(|| Ok("The saved draft cannot be read.".into()), |stored| to_js(&stored))
}

/// Files that have been read, under the numbers that the page gave them.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workbench {
    files: HashMap<u32, File>,
    core: query::Workbench,
}

#[wasm_bindgen]
impl Workbench {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn read(
        &mut self,
        id: u32,
        name: String,
        utf8: Vec<u8>,
        #[wasm_bindgen(unchecked_param_type = "(done: number) => void")] progress: &Function,
    ) -> Result<(), JsError> {
        let mut told = 0.0;
        let mut tell = |done: f64| {
            if done - told >= PROGRESS_STEP {
                told = done;
                _ = progress.call1(&JsValue::NULL, &done.into());
            }
        };
        self.files.insert(id, self.core.read(name, String::from_utf8(utf8)?, &mut tell));
        Ok(())
    }

    pub fn forget(&mut self, id: u32) {
        self.files.remove(&id);
    }

    fn files(&self, ids: &[u32]) -> Result<Vec<File>, JsError> {
        let files = ids.iter().map(|id| self.files.get(id).cloned());
        files.collect::<Option<_>>().ok_or_else(|| JsError::new("a file was not read"))
    }

    /// Takes a `Query` and gives its `Reply`, both as JSON.
    pub fn answer(&mut self, ids: &[u32], scenario: Option<String>, query: &str) -> Result<Vec<u8>, JsError> {
        let reply = self.core.answer(&self.files(ids)?, scenario, &serde_json::from_str(query)?);
        Ok(serde_json::to_vec(&reply)?)
    }

    pub fn draft(&self, ids: &[u32], scenario: Option<String>, view: Option<String>) -> Result<String, JsError> {
        Ok(Stored::without_secrets(&self.files(ids)?, scenario, view).0.to_json())
    }
}
