//! What users store: the saved draft, and the same compressed as a share link. `docs/sharing.md` has the format.
//!
//! Whatever an earlier release wrote must open in every later one. `tests/frozen` keeps a sample of each version.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::exchanged;
use super::secrets::without_secrets;
use crate::base::apply;
use crate::input::File;
use crate::manifest::{Node, parse_json, quote};

/// Chat tools and browsers cut longer links short.
const LINK_CHARACTERS: usize = 32_000;
const LINKED_BYTES: usize = 8 << 20;
const FILES: usize = 1000;

#[apply(exchanged)]
#[derive(Default)]
pub struct Stored {
    /// Names and texts.
    pub files: Vec<(String, String)>,
    pub scenario: Option<String>,
    pub view: Option<String>,
}

impl Stored {
    /// The files without their Secrets, and how many of those were left out.
    pub fn without_secrets(files: &[File], scenario: Option<String>, view: Option<String>) -> (Self, usize) {
        let cleaned: Vec<(String, usize)> = files.iter().map(without_secrets).collect();
        let secrets = cleaned.iter().map(|(_, count)| count).sum();
        let files = files.iter().zip(cleaned).map(|(file, (text, _))| (file.name().to_owned(), text)).collect();
        (Self { files, scenario, view }, secrets)
    }

    pub fn to_json(&self) -> String {
        let text = |text: &String| quote(text, |_| false);
        let optional = |value: &Option<String>| value.as_ref().map_or("null".to_owned(), text);
        let files: Vec<String> = self
            .files
            .iter()
            .map(|(name, content)| format!(r#"{{"name":{},"text":{}}}"#, text(name), text(content)))
            .collect();
        format!(
            r#"{{"version":1,"files":[{}],"scenario":{},"view":{}}}"#,
            files.join(","),
            optional(&self.scenario),
            optional(&self.view)
        )
    }

    pub fn from_json(json: &str) -> Option<Self> {
        let root = parse_json(json)
            .ok()
            .filter(|root| root.entry("version").is_some_and(|version| version.value.int() == Some(1)))?;
        let text = |node: &Node, key| Some(node.entry(key)?.value.text()?.to_owned());
        let files = root.entry("files")?.value.items().iter().map(|file| text(file, "name").zip(text(file, "text")));
        let files = files.collect::<Option<Vec<_>>>().filter(|files| (1..=FILES).contains(&files.len()))?;
        Some(Self { files, scenario: text(&root, "scenario"), view: text(&root, "view") })
    }

    /// The fragment of a link, without its `#`. None if it would be too long.
    pub fn to_link(&self) -> Option<String> {
        let json = Some(self.to_json()).filter(|json| json.len() <= LINKED_BYTES && self.files.len() <= FILES)?;
        Some(format!("v1={}", BASE64.encode(compress_to_vec_zlib(json.as_bytes(), 9))))
            .filter(|link| link.len() <= LINK_CHARACTERS)
    }

    pub fn from_link(fragment: &str) -> Result<Self, String> {
        const DAMAGED: &str = "This link is damaged or cut short, so it was not opened.";
        const OVERSIZED: &str = "This link holds more than a link may, so it was not opened.";
        let payload = match fragment.split_once('=') {
            Some(("v1", payload)) if fragment.len() <= LINK_CHARACTERS => payload,
            Some(("v1", _)) => return Err(OVERSIZED.to_owned()),
            Some((version, _)) if version.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok()) => {
                return Err("This link was made by a newer allocsim, so it was not opened.".to_owned());
            }
            _ => return Err(DAMAGED.to_owned()),
        };
        let compressed = BASE64.decode(payload).map_err(|_| DAMAGED)?;
        let json = decompress_to_vec_zlib_with_limit(&compressed, LINKED_BYTES)
            .map_err(|error| if error.status == TINFLStatus::HasMoreOutput { OVERSIZED } else { DAMAGED })?;
        str::from_utf8(&json).ok().and_then(Self::from_json).ok_or_else(|| DAMAGED.to_owned())
    }

    /// All files as one stream of documents.
    pub fn to_yaml(&self) -> String {
        let texts =
            self.files.iter().map(|(_, text)| text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']));
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n---\n") + "\n"
    }
}
