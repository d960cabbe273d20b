//! Finds the documents that cannot be sent as they are written, even on request, because of a Secret's values.

use crate::base::source::lines;
use crate::diagnostic::Code;
use crate::input::File;
use crate::kube::meta::LAST_APPLIED;
use crate::manifest::YamlNode;
use crate::workbench::secrets::{data_colon, is_secret, mentions_secret};

/// The file's text, with each such document as `rewrite` gives it. That is told how many lines stand above.
pub fn rewrite_secrets(file: &File, mut rewrite: impl FnMut(&File, u32) -> String) -> String {
    // A repair may span several documents, as a Markdown fence does, and only the whole file reads the same.
    if [Code::Repaired, Code::Encoding].iter().any(|&code| file.findings.raised(code) > 0) {
        let is_suspect = file.findings.raised(Code::Encoding) > 0 || documents(file.text()).into_iter().any(is_suspect);
        return if is_suspect { rewrite(file, 0) } else { file.text().to_owned() };
    }
    let mut text = String::new();
    let mut lines_above = 0;
    for document in documents(file.text()) {
        if is_suspect(document) {
            text += if lines_above > 0 { "---\n" } else { "" };
            text += &rewrite(&File::read(file.name(), document), lines_above);
        } else {
            text += document;
        }
        lines_above += lines(document).count() as u32;
    }
    text
}

/// Each with its `---`. Comments above the first one belong to what follows.
fn documents(text: &str) -> Vec<&str> {
    let mut documents = Vec::new();
    let (mut start, mut has_content) = (0, false);
    for (offset, line) in lines(text) {
        if !line.starts_with("---") {
            has_content |= !line.trim_start().is_empty() && !line.trim_start().starts_with('#');
        } else if std::mem::take(&mut has_content) {
            documents.push(&text[start..offset]);
            start = offset;
        }
    }
    documents.push(&text[start..]);
    documents
}

/// It goes by the words alone, since a Secret may be broken, commented out, or cut off above its `kind`.
fn is_suspect(document: &str) -> bool {
    let has_data = |line: &str| data_colon(line).is_some() && !line.contains(LAST_APPLIED);
    mentions_secret(document)
        || document.contains("create secret")
        || (!document.contains("ConfigMap") && document.lines().any(has_data))
}

/// Whether there is a Secret with data at or below `node`, as in a Template, or one as text, as in a ConfigMap.
pub fn holds_secret(node: &YamlNode) -> bool {
    is_secret(node)
        || node.text().is_some_and(|text| mentions_secret(text) || text.contains("create secret"))
        || node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)).any(holds_secret)
}
