//! What users pass on: a link, or a file where that would be too long. `docs/sharing.md` has the formats.
//!
//! Whatever an earlier release wrote must open in every later one. `tests/frozen` keeps a sample of each version.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use itertools::Itertools;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::Deserialize;

use crate::base::{apply, exchanged, json, words};
use crate::forecast;

/// Chat tools and browsers cut longer links short.
const LINK_CHARACTERS: usize = 32_000;
const LINKED_BYTES: usize = 8 << 20;
/// The most files that one input may have.
pub const FILES: usize = 1000;
/// Starts the last line of a shared file.
const TRAILER: &str = "# allocsim shows this as: ";
/// For whoever gets scrubbed manifests.
pub const SCRUBBED: &str = "These manifests have only the fields that allocsim reads. Do not apply them to a cluster.";

#[apply(exchanged)]
#[derive(Default)]
pub struct Stored {
    pub files: Vec<StoredFile>,
    pub scenario: Option<String>,
    pub view: Option<String>,
    /// The title of the routing, request or workload that the view is on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Box<Stored>>,
    /// How many Secrets have had their data left out.
    #[serde(default)]
    pub secrets: usize,
    /// Whether fields that allocsim does not read have been left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub scrubbed: bool,
}

#[apply(exchanged)]
pub struct StoredFile {
    pub name: String,
    pub text: String,
}

#[derive(Deserialize)]
struct FormatVersion {
    version: u32,
}

impl Stored {
    /// With the format's version as its first key.
    pub fn to_json(&self) -> String {
        json::to_string(self).replacen('{', r#"{"version":1,"#, 1)
    }

    pub fn from_json(json: &str) -> Option<Self> {
        Self::from_any_json(json).filter(|stored| !stored.files.is_empty())
    }

    fn from_any_json(json: &str) -> Option<Self> {
        let FormatVersion { version } = serde_json::from_str(json).ok()?;
        let stored: Self = serde_json::from_str(json).ok()?;
        let is_bounded = |side: &Self| side.files.len() <= FILES;
        (version == 1 && is_bounded(&stored) && stored.baseline.as_deref().is_none_or(is_bounded)).then_some(stored)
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

    /// All files as one stream of documents, in which a CSV is a Forecast.
    pub fn to_yaml(&self) -> String {
        let yaml = |StoredFile { name, text }: &StoredFile| {
            let table = forecast::is_csv(name).then(|| forecast::document(name, text));
            table.as_ref().unwrap_or(text).trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned()
        };
        self.files.iter().map(yaml).filter(|text| !text.is_empty()).join("\n---\n") + "\n"
    }

    /// The same, ending in comments with the `notices` and with all else that a link would hold.
    pub fn to_file(&self, notices: &[String]) -> String {
        let mut text = self.to_yaml();
        let rest = Self { files: Vec::new(), ..self.clone() };
        if rest != Self::default() || !notices.is_empty() {
            let notices = self.scrubbed.then_some(SCRUBBED).into_iter().chain(notices.iter().map(String::as_str));
            let notices: String = notices.map(|notice| format!("# {}\n", words::printable(notice))).collect();
            let is_unsafe = |c| words::is_unprintable(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
            text += &format!("---\n{notices}{TRAILER}{}\n", json::escape(&rest.to_json(), is_unsafe));
        }
        text
    }

    /// None for a file that [`Self::to_file`] did not write, or that holds nothing but manifests.
    pub fn from_file(name: &str, text: &str) -> Option<Self> {
        let (above, last) = text.trim_end().rsplit_once('\n')?;
        let rest = Self::from_any_json(last.strip_prefix(TRAILER)?)?;
        let (manifests, notices) = above.rsplit_once("\n---")?;
        let only_notices = notices.lines().skip(1).all(|line| line.starts_with('#'));
        let text = format!("{}\n", if only_notices { manifests } else { above });
        Some(Self { files: vec![StoredFile { name: name.to_owned(), text }], ..rest })
    }
}
