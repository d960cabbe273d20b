//! What users store: the saved draft, and the same compressed as a share link. `docs/sharing.md` has the format.
//!
//! Whatever an earlier release wrote must open in every later one. `tests/frozen` keeps a sample of each version.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use itertools::Itertools;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use serde::{Deserialize, Serialize};

use super::secrets::without_secrets;
use crate::base::{apply, exchanged, json};
use crate::input::File;

/// Chat tools and browsers cut longer links short.
const LINK_CHARACTERS: usize = 32_000;
const LINKED_BYTES: usize = 8 << 20;
const FILES: usize = 1000;

#[apply(exchanged)]
#[derive(Default)]
pub struct Stored {
    pub files: Vec<StoredFile>,
    pub scenario: Option<String>,
    pub view: Option<String>,
}

#[apply(exchanged)]
pub struct StoredFile {
    pub name: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    stored: T,
}

impl Stored {
    /// The files without their Secrets, and how many of those were left out.
    pub fn without_secrets(files: &[File], scenario: Option<String>, view: Option<String>) -> (Self, usize) {
        let cleaned: Vec<(String, usize)> = files.iter().map(without_secrets).collect();
        let secrets = cleaned.iter().map(|(_, count)| count).sum();
        let files = files
            .iter()
            .zip(cleaned)
            .map(|(file, (text, _))| StoredFile { name: file.name().to_owned(), text })
            .collect();
        (Self { files, scenario, view }, secrets)
    }

    pub fn to_json(&self) -> String {
        json::to_string(&Versioned { version: 1, stored: self })
    }

    pub fn from_json(json: &str) -> Option<Self> {
        let Versioned::<Self> { version, stored } = serde_json::from_str(json).ok()?;
        (version == 1 && (1..=FILES).contains(&stored.files.len())).then_some(stored)
    }

    /// The fragment of a link, without its `#`. None if it would be too long.
    pub fn to_link(&self) -> Option<String> {
        let json = self.to_json();
        if json.len() > LINKED_BYTES || self.files.len() > FILES {
            return None;
        }
        let link = format!("v1={}", BASE64.encode(compress_to_vec_zlib(json.as_bytes(), 9)));
        (link.len() <= LINK_CHARACTERS).then_some(link)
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
            self.files.iter().map(|file| file.text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']));
        texts.filter(|text| !text.is_empty()).join("\n---\n") + "\n"
    }
}
