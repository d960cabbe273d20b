//! What `helm install --dry-run` prints around the hooks and the manifests: a heading with the values, and the notes.

use std::ops::Range;

use super::wrappers::{PastedLine, Wrapper};

/// All the dry runs in one paste.
#[derive(Default)]
pub struct DryRuns<'t> {
    /// In order.
    helms_own: Vec<Range<usize>>,
    /// The `NAMESPACE:` line of each.
    pub namespaces: Vec<PastedLine<'t>>,
}

/// A heading that has begun with `NAME:`. It is Helm's once `MANIFEST:` follows.
struct Heading<'t> {
    start: usize,
    /// Where its line `HOOKS:` ends.
    hooks: Option<usize>,
    namespace: Option<PastedLine<'t>>,
    is_fenced: bool,
}

impl<'t> DryRuns<'t> {
    pub fn find(text: &'t str) -> Self {
        let mut runs = Self::default();
        let mut heading: Option<Heading> = None;
        let mut notes: Option<usize> = None;
        let mut open_fence: Option<usize> = None;
        let mut is_run_fenced = false;
        for line in PastedLine::all(text).filter(|line| line.indent() == 0 && line.quoting.is_empty()) {
            let is_first = runs.helms_own.is_empty();
            match (line.content, &mut heading) {
                ("HOOKS:", Some(heading)) => _ = heading.hooks.get_or_insert(line.end()),
                ("MANIFEST:", Some(Heading { start, hooks, namespace, is_fenced })) => {
                    runs.helms_own.push(notes.take().unwrap_or(*start)..hooks.unwrap_or(line.offset));
                    runs.helms_own.push(line.offset..line.end());
                    runs.namespaces.extend(*namespace);
                    is_run_fenced = *is_fenced;
                    heading = None;
                }
                ("NOTES:", _) if !is_first => _ = notes.get_or_insert(line.offset),
                (_, Some(heading)) if line.has_key("NAMESPACE") => _ = heading.namespace.get_or_insert(line),
                (_, None) if line.has_key("NAME") => {
                    // Above the name, Helm may say what it pulled, or that it upgraded the release.
                    let start = if is_first { open_fence.unwrap_or(0) } else { line.offset };
                    heading = Some(Heading { start, hooks: None, namespace: None, is_fenced: open_fence.is_some() });
                }
                (content, _) if Wrapper::recognise(content) == Some(Wrapper::Fence) => {
                    if is_run_fenced && let Some(start) = notes.take() {
                        runs.helms_own.push(start..line.offset);
                        heading = None;
                    }
                    open_fence = if open_fence.is_some() { None } else { Some(line.end()) };
                }
                _ => {}
            }
        }
        runs.helms_own.extend(notes.map(|start| start..text.len()));
        runs
    }

    pub fn is_helms_own(&self, line: PastedLine) -> bool {
        let next = self.helms_own.partition_point(|range| range.end <= line.offset);
        self.helms_own.get(next).is_some_and(|range| range.contains(&line.offset))
    }
}
