//! The core as an ES module. The npm package calls [`analyze`], and the page's worker holds a [`Workbench`].

use allocsim::workbench::query;
use allocsim::{File, Options};
use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Maps arrive as `Map`s, because a plain object cannot hold a cluster that is named `__proto__`.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true))?)
}

/// Text crosses as bytes: for a string, wasm-bindgen may reserve three times its size, and wasm memory never shrinks.
#[wasm_bindgen]
pub fn analyze(input: Vec<u8>, scenario: Option<String>) -> Result<JsValue, JsValue> {
    let mut options = Options::default();
    options.scenario = scenario.as_ref().map(|_| String::new());
    let mut files = vec![File::read("input.yaml", allocsim::decode(input))];
    files.extend(scenario.map(|scenario| File::read("scenario.json", scenario)));
    to_js(&allocsim::simulate(&files, &options))
}

#[wasm_bindgen]
pub fn decode(bytes: Vec<u8>) -> String {
    allocsim::decode(bytes)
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

    pub fn answer(&mut self, ids: &[u32], scenario: Option<String>, query: JsValue) -> Result<JsValue, JsValue> {
        let find = |id: &u32| self.files.iter().find(|(other, _)| other == id).map(|(_, file)| file.clone());
        let files: Vec<File> = ids.iter().map(find).collect::<Option<_>>().ok_or("a file was not read")?;
        let (reply, edited) = query::answer(&files, scenario, serde_wasm_bindgen::from_value(query)?);
        self.edited = edited.or(self.edited.take());
        to_js(&reply)
    }
}
