//! Stand-ins for text that is no object. Each raises the finding that the text did, so that the recipient is as unsure
//! of the answer as the sender.

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::manifest::emit::Syntax;

const HEADING: &str = "# Text that allocsim could not read was left out here.\n";

/// Each finding about such text, given those about whole documents, and all of a file's.
pub fn findings<'f>(documents: &'f Findings, all: &'f Findings) -> impl Iterator<Item = &'f Diagnostic> {
    const OTHER_TEXT: [Code; 5] =
        [Code::Encoding, Code::UnreadableFile, Code::DroppedText, Code::MissingSeparator, Code::SkippedObject];
    // A document that lacks both `apiVersion` and `kind` has two at one place.
    let documents = documents.listed().dedup_by(|a, b| (a.line, a.column) == (b.line, b.column));
    documents.chain(all.listed().filter(|finding| OTHER_TEXT.contains(&finding.code)))
}

/// One document.
pub fn stand_in(finding: &Diagnostic) -> String {
    let text = match finding.code {
        Code::MissingField | Code::InvalidValue => &untyped(finding),
        Code::Template if finding.path.is_some() => &untyped(finding),
        Code::Template => "{{ left out }}\n",
        Code::NotAManifest => "left out\n",
        Code::BadSeparator => "--- left out\n",
        Code::Kustomization => "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n",
        Code::DroppedText => "...\nleft out\n",
        Code::MissingSeparator => "kind: LeftOut\napiVersion: v1\nkind: List\nitems: []\n",
        Code::SkippedObject => "```\nleft: out\nmetadata: {}\nspec: {}\n```\n",
        _ => "left out: by: allocsim\n",
    };
    format!("{HEADING}{text}")
}

/// An object that does not say properly what it is.
fn untyped(finding: &Diagnostic) -> String {
    let version = match (finding.code, finding.path.as_deref()) {
        (_, Some("kind")) => Some("v1"),
        (Code::MissingField, _) => None,
        (Code::Template, _) => Some("{{ left out }}"),
        _ => Some("“left out”"),
    };
    let pair = |key: &str, value: Option<&str>| Some(format!("{key}: {}", Syntax::Yaml.scalar(value?)));
    let names = [pair("name", finding.name.as_deref()), pair("namespace", finding.namespace.as_deref())];
    let metadata = format!("metadata: {{{}}}", names.into_iter().flatten().join(", "));
    let lines = [pair("apiVersion", version), pair("kind", finding.kind.as_deref()), Some(metadata)];
    lines.into_iter().flatten().map(|line| line + "\n").collect()
}
