//! The core's exports to JavaScript. The npm package calls [`analyze`], and the page's worker holds a [`Workbench`].
//!
//! They are linked into one wasm module with `www/ui`, because two would each carry their own copy of the standard
//! library and of the Report's types.

use std::mem::take;

use allocsim::workbench::query::{self, Reply};
use allocsim::workbench::share::Stored;
use allocsim::{File, Options, Report};
use js_sys::{Array, Function, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Maps arrive as `Map`s, because a plain object cannot hold a cluster that is named `__proto__`.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true))?)
}

/// The Report, and apart from it the JSON of its two sections that can hold tens of thousands of names. As one text those
/// cross many times quicker, and they have no 64-bit number that JSON would round. `values.ts` joins the two again.
fn report_to_js(mut report: Report) -> Result<JsValue, JsValue> {
    let bulk = serde_json::to_string(&(take(&mut report.objects), take(&mut report.overflow)));
    Ok(Array::of2(&to_js(&report)?, &bulk.map_err(|_| "the Report cannot be written")?.into()).into())
}

/// Text crosses as bytes: for a string, wasm-bindgen may reserve three times its size, and wasm memory never shrinks.
#[wasm_bindgen]
pub fn analyze(input: Vec<u8>, scenario: Option<String>) -> Result<JsValue, JsValue> {
    let mut options = Options::default();
    options.scenario = scenario.as_ref().map(|_| String::new());
    let mut files = vec![File::read("input.yaml", allocsim::decode(input))];
    files.extend(scenario.map(|scenario| File::read("scenario.json", scenario)));
    report_to_js(allocsim::simulate(&files, &options))
}

#[wasm_bindgen]
pub fn decode(bytes: Vec<u8>) -> String {
    allocsim::decode(bytes)
}

#[wasm_bindgen]
pub fn complete(before: &str) -> Vec<String> {
    allocsim::workbench::complete::options(before)
}

/// What a link holds, or else the reason why it cannot be opened.
#[wasm_bindgen(js_name = openLink)]
pub fn open_link(fragment: &str) -> Result<JsValue, JsValue> {
    Stored::from_link(fragment).map_or_else(|reason| Ok(reason.into()), |stored| to_js(&stored))
}

#[wasm_bindgen(js_name = openDraft)]
pub fn open_draft(json: &str) -> Result<JsValue, JsValue> {
    Stored::from_json(json).map_or_else(|| Ok("The saved draft cannot be read.".into()), |stored| to_js(&stored))
}

/// Files that have been read, under the numbers that the page gave them.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workbench {
    files: Vec<(u32, File)>,
    /// The result of the last edit, which the page is about to send back.
    edited: Option<File>,
}

#[wasm_bindgen]
impl Workbench {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn read(&mut self, id: u32, name: String, bytes: Vec<u8>, progress: &Function) {
        let text = allocsim::decode(bytes);
        let known = self.edited.take().filter(|file| file.name() == name && file.text() == text);
        let mut told = 0.0;
        let mut tell = |done: f64| {
            if done - told >= 0.02 {
                told = done;
                _ = progress.call1(&JsValue::NULL, &done.into());
            }
        };
        self.files.push((id, known.unwrap_or_else(|| File::read_with_progress(name, text, &mut tell))));
    }

    pub fn forget(&mut self, id: u32) {
        self.files.retain(|(other, _)| *other != id);
    }

    fn files(&self, ids: &[u32]) -> Result<Vec<File>, &'static str> {
        let find = |id: &u32| self.files.iter().find(|(other, _)| other == id).map(|(_, file)| file.clone());
        ids.iter().map(find).collect::<Option<_>>().ok_or("a file was not read")
    }

    /// The reply's bytes, for the Yew side, and with a Report also the same for JavaScript.
    pub fn answer(&mut self, ids: &[u32], scenario: Option<String>, query: &[u8]) -> Result<Array, JsValue> {
        let query = postcard::from_bytes(query).map_err(|_| "the query is damaged")?;
        let (reply, edited) = query::answer(&self.files(ids)?, scenario, query);
        self.edited = edited.or(self.edited.take());
        let bytes = postcard::to_allocvec(&reply).map_err(|_| "the reply cannot be sent")?;
        let report = if let Reply::Report(report) = reply { report_to_js(*report)? } else { JsValue::NULL };
        Ok(Array::of2(&Uint8Array::from(&bytes[..]), &report))
    }

    pub fn draft(&self, ids: &[u32], scenario: Option<String>, view: Option<String>) -> Result<String, JsValue> {
        Ok(Stored::without_secrets(&self.files(ids)?, scenario, view).0.to_json())
    }
}
