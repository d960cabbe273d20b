//! Takes the values of Secrets out of a draft, and nothing else. What is sent on goes through `scrub` instead.

use std::ops::Range;
use std::sync::Arc;

use crate::base::source::{Source, lines};
use crate::base::{apply, exchanged, words};
use crate::diagnostic::Code;
use crate::kube::meta::LAST_APPLIED;
use crate::manifest::edit::Splice;
use crate::manifest::{self, Document, Entry, YamlNode};

/// It is no text, so a cluster refuses the Secret instead of overwriting the real one.
const LEFT_OUT: &str = r#": ["left out by allocsim"]"#;

#[apply(exchanged)]
pub struct Redacted {
    pub text: String,
    /// How many Secrets it has.
    pub secrets: usize,
}

/// None for a text without a Secret's values. Most are known to be such without being parsed.
pub fn redact(text: &str) -> Option<Redacted> {
    if !mentions_secret(text) {
        return None;
    }
    let mut secrets = Vec::new();
    let (mut done, mut follows_secret) = (0, false);
    for (range, own) in sound_objects(text).into_iter().chain([(text.len()..text.len(), Vec::new())]) {
        for (index, (start, unread)) in unread_objects(text, done..range.start).into_iter().enumerate() {
            match secrets.last_mut().filter(|_| index == 0 && follows_secret) {
                Some(secret) => Vec::extend(secret, data_lines(start, unread)),
                None if mentions_secret(unread) => secrets.push(data_lines(start, unread)),
                None => {}
            }
        }
        (done, follows_secret) = (range.end, !own.is_empty());
        secrets.extend(own);
    }
    secrets.retain(|splices| !splices.is_empty());
    (!secrets.is_empty()).then(|| Redacted { secrets: secrets.len(), text: Splice::apply_all(secrets.concat(), text) })
}

/// Whether `kind` is somewhere followed by `Secret`, in any case and with any punctuation.
pub(super) fn mentions_secret(text: &str) -> bool {
    let is_punctuation = |c: char| !c.is_alphanumeric();
    let starts = ["kind", "Kind", "KIND"].into_iter().flat_map(|key| text.match_indices(key));
    let after = |(at, key): (usize, &str)| text[at + key.len()..].trim_start_matches(is_punctuation);
    starts.map(after).any(|rest| is_secret_kind(words::clipped(rest).split(is_punctuation).next().unwrap_or_default()))
}

/// With its slips, such as `Secrets`.
pub(super) fn is_secret_kind(kind: &str) -> bool {
    kind.eq_ignore_ascii_case("SecretList") || words::closest(kind, ["Secret"]).is_some()
}

/// A reference to a Secret has its kind too, but no data.
pub(super) fn is_secret(node: &YamlNode) -> bool {
    let is_kind =
        |entry: &Entry| entry.key.eq_ignore_ascii_case("kind") && entry.value.text().is_some_and(is_secret_kind);
    node.entries().iter().any(is_kind) && node.entries().iter().any(|entry| is_data_key(&entry.key))
}

fn is_data_key(key: &str) -> bool {
    words::closest(key, ["data", "stringData"]).is_some()
}

/// The place of each object, with the splices of each Secret in it. One in which a key replaces another is left
/// out, since its tree lacks some of its text.
fn sound_objects(text: &str) -> Vec<(Range<usize>, Vec<Vec<Splice>>)> {
    const REPLACING: [Code; 3] = [Code::RepeatedKey, Code::MissingSeparator, Code::MergeOverrides];
    let source = Arc::new(Source::new(String::new(), text.to_owned()));
    let batch = manifest::read(&source, &mut |Document { root, .. }, _| {
        root.node.map(|node| (node.span.range(), secrets_in(node, is_secret_kind(&root.owner.kind))))
    });
    let replacing = batch.findings.listed().filter(|finding| REPLACING.contains(&finding.code));
    let places: Vec<usize> = replacing.filter_map(|finding| source.offset(finding.line, finding.column)).collect();
    let has_unlisted = REPLACING.iter().map(|&code| batch.findings.raised(code)).sum::<usize>() > places.len();
    let is_sound = |range: &Range<usize>| !has_unlisted && !places.iter().any(|at| range.contains(at));
    batch.objects.into_iter().flatten().filter(|(range, _)| is_sound(range)).collect()
}

/// The splices of each Secret at or below `node`, as in a Template.
fn secrets_in(node: &YamlNode, is_known_secret: bool) -> Vec<Vec<Splice>> {
    if !is_known_secret && !is_secret(node) {
        let children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
        return children.flat_map(|child| secrets_in(child, false)).collect();
    }
    let data = node.entries().iter().filter(|entry| is_data_key(&entry.key));
    let mut values: Vec<&Entry> = data
        .flat_map(
            |data| if data.value.entries().is_empty() { std::slice::from_ref(data) } else { data.value.entries() },
        )
        .filter(|entry| !entry.value.is_null())
        .collect();
    let annotations = node.entry("metadata").and_then(|metadata| metadata.value.entry("annotations"));
    let is_copy = |entry: &&Entry| {
        let text = entry.value.text().unwrap_or_default();
        let is_value = |value: &&Entry| value.value.text().is_some_and(|value| value == text && !text.is_empty());
        entry.key == LAST_APPLIED || mentions_secret(text) || values.iter().take(100).any(is_value)
    };
    let copies: Vec<&Entry> = annotations.iter().flat_map(|all| all.value.entries()).filter(is_copy).collect();
    values.extend(copies);
    let splice =
        |entry: &Entry| Splice { range: entry.key_span.end()..entry.value.span.end(), text: LEFT_OUT.to_owned() };
    vec![values.into_iter().map(splice).collect()]
}

/// The text between two objects, cut wherever another may start, with the offset of each part.
fn unread_objects(text: &str, range: Range<usize>) -> Vec<(usize, &str)> {
    let stretch = text.get(range.clone()).unwrap_or_default();
    let starts_object = |(_, line): &(usize, &str)| line.starts_with("---") || line.starts_with("- ");
    let starts = lines(stretch).filter(starts_object).map(|(offset, _)| offset);
    let cuts: Vec<usize> = [0].into_iter().chain(starts).chain([stretch.len()]).collect();
    cuts.windows(2).map(|cut| (range.start + cut[0], &stretch[cut[0]..cut[1]])).collect()
}

/// A Secret that is broken or commented out has no tree. It loses what stands after and below its `data`.
fn data_lines(start: usize, object: &str) -> Vec<Splice> {
    let mut splices: Vec<Splice> = Vec::new();
    let mut data_indent = None;
    for (offset, line) in lines(object).filter(|(_, line)| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start_matches([' ', '\t', '#', '>']).len();
        let end = start + offset + line.trim_end().len();
        let is_inside = data_indent.is_some_and(|outer| indent > outer || line.starts_with('\t'));
        match (splices.last_mut().filter(|_| is_inside), data_colon(line)) {
            (Some(splice), _) => splice.range.end = end,
            (None, Some(colon)) => {
                splices.push(Splice { range: start + offset + colon..end, text: LEFT_OUT.to_owned() });
                data_indent = Some(indent);
            }
            (None, None) => data_indent = None,
        }
    }
    splices
}

/// The colon after a key that holds a Secret's values, or a copy of them.
pub(super) fn data_colon(line: &str) -> Option<usize> {
    let follows_key = |&at: &usize| {
        let before = line[..at].trim_end_matches(['"', '\'', ' ']);
        let rest = before.trim_end_matches(char::is_alphanumeric);
        let is_prose = rest.trim_end().ends_with(char::is_alphanumeric);
        (is_data_key(&before[rest.len()..]) && !is_prose) || before.ends_with(LAST_APPLIED)
    };
    line.match_indices(':').map(|(at, _)| at).find(follows_key)
}
