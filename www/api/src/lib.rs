//! The core's exports to JavaScript. The npm package calls [`analyze`], and the page's worker holds a [`ElementWorker`] for
//! each element.
//!
//! They are linked into one wasm module with `www/ui`, because two would each carry their own copy of the standard
//! library and of the Report's types.

use std::time::{Duration, SystemTime};

use allocsim::{File, Options};
use allocsim_model::protocol::Reply;
use js_sys::{Function, Uint8Array};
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
pub fn analyze(utf8: Vec<u8>, scenario: Option<String>, seconds_since_1970: u32) -> Result<JsValue, JsError> {
    let mut options = Options::default();
    options.now = Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds_since_1970.into()));
    options.scenario = scenario.as_ref().map(|_| String::new());
    let mut files = vec![File::read("input.yaml", String::from_utf8(utf8)?)];
    files.extend(scenario.map(|scenario| File::read("scenario.json", scenario)));
    to_js(&allocsim::simulate(&files, &options))
}

/// The Report in a reply of [`ElementWorker::answer`], with the objects that `listing`, the same or an earlier reply, has.
/// `JSON.parse` would round its 64-bit numbers.
#[wasm_bindgen(js_name = reportIn)]
pub fn report_in(reply: &[u8], listing: &[u8]) -> Result<JsValue, JsError> {
    let read = |reply| match Reply::from_json(reply)? {
        Reply::Simulated(simulation) => Ok(simulation.report),
        _ => Err(JsError::new("the reply holds no Report")),
    };
    let mut report = read(reply)?;
    if reply != listing {
        report.objects = read(listing)?.objects;
    }
    to_js(&report)
}

#[wasm_bindgen]
pub fn complete(before: &str, after: &str) -> Result<JsValue, JsError> {
    to_js(&allocsim::workbench::complete::options(before, after))
}

#[wasm_bindgen]
pub fn help(before: &str, after: &str) -> Option<String> {
    allocsim::workbench::complete::help(before, after).map(str::to_owned)
}

#[wasm_bindgen(js_name = isWorthOpening)]
pub fn is_worth_opening(path: &str) -> bool {
    allocsim_model::opening::is_worth_opening(path)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct ElementWorker(allocsim_model::Worker);

#[wasm_bindgen]
impl ElementWorker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a `Request` and gives its `Reply`, both as JSON.
    pub fn answer(
        &mut self,
        request: &[u8],
        texts: Vec<Uint8Array>,
        #[wasm_bindgen(unchecked_param_type = "(done: number) => void")] progress: &Function,
    ) -> Result<Vec<u8>, JsError> {
        let texts = texts.iter().map(|utf8| String::from_utf8(utf8.to_vec())).collect::<Result<_, _>>()?;
        let mut told = 0.0;
        let mut tell = |done: f64| {
            if (done - told).abs() >= PROGRESS_STEP {
                told = done;
                _ = progress.call1(&JsValue::NULL, &done.into());
            }
        };
        Ok(serde_json::to_vec(&self.0.answer(serde_json::from_slice(request)?, texts, &mut tell))?)
    }
}
