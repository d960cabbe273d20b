//! Text that comes in as files, and text that goes out to the clipboard.

use allocsim::workbench::{OrderBy, words};
use allocsim_model::{Action, FileVersion, Notice, Placing, opening};
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::DataTransfer;

use super::Runtime;
use crate::host::{Host, Picked, from_utf8, outcome};

impl Runtime {
    pub fn open(&self, host: &Host, picked: Vec<Picked>) {
        let (runtime, host) = (self.clone(), host.clone());
        spawn_local(async move {
            match read(&host, picked).await {
                Ok(documents) => runtime.send(Action::Open(documents, Placing::Usual)),
                Err(reason) => runtime.notify(Notice::new(reason)),
            }
        });
    }

    pub fn open_dropped(&self, host: &Host, transfer: &DataTransfer) {
        let found = outcome(host.dropped(transfer));
        let (runtime, host) = (self.clone(), host.clone());
        spawn_local(async move {
            match found.await {
                Ok(found) => runtime.open(&host, Array::from(&found).iter().map(JsCast::unchecked_into).collect()),
                Err(reason) => runtime.notify(Notice::new(format!("That could not be opened. {reason}"))),
            }
        });
    }

    pub fn copy(&self, host: &Host, text: &str) {
        let copied = outcome(host.copy(text));
        let runtime = self.clone();
        spawn_local(async move {
            runtime.notify(match copied.await {
                Ok(_) => Notice::brief("Copied."),
                Err(_) => Notice::new("The browser does not allow copying here. Select the text instead."),
            });
        });
    }
}

/// All of them, in the order of their paths, or none.
async fn read(host: &Host, mut picked: Vec<Picked>) -> Result<Vec<FileVersion>, String> {
    picked.order_by_key(Picked::path);
    let sizes: Vec<_> = picked.iter().map(|each| (each.path(), each.file().size() as u64)).collect();
    if let Some(reason) = opening::refusal(&sizes) {
        return Err(reason);
    }
    let mut documents = Vec::new();
    for each in picked {
        let unread =
            |reason| format!("{} could not be read, so nothing was opened. {reason}", words::code(&each.path()));
        let bytes = outcome(host.read(&each.file())).await.map_err(unread)?;
        documents.push(FileVersion::new(&each.path(), from_utf8(&bytes).unwrap_or_default()));
    }
    Ok(documents)
}
