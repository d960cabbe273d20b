//! Changes one object's text, and reads the result again to see that nothing else changed.

use crate::diagnostic::Findings;
use crate::input::File;
use crate::manifest::edit::{Editor, Splice};
use crate::manifest::{self, Document, Fingerprint, YamlNode};

/// What to do to one object's text.
pub struct Rewrite {
    pub splice: Splice,
    /// The objects that must then stand in its place.
    pub results: Vec<Fingerprint>,
}

impl Rewrite {
    pub fn keep(root: &YamlNode) -> Self {
        Self { splice: Splice::NONE, results: vec![root.fingerprint()] }
    }
}

/// What `look` makes of each object. Trees are not kept, so this parses the file again.
pub fn map_objects<T>(file: &File, look: impl Fn(&Document) -> T) -> Vec<T> {
    manifest::read(&file.source, &mut |document, _: &mut Findings| look(document)).objects
}

fn fingerprint(document: &Document) -> Fingerprint {
    document.root.node.map(YamlNode::fingerprint).unwrap_or_default()
}

/// Carries out `plan` on the object with this index. None unless the new text holds just what was planned: an anchor, for
/// one, would carry the change into other objects.
pub fn rewrite(file: &File, index: usize, plan: impl Fn(Editor, &Document) -> Option<Rewrite>) -> Option<File> {
    let span = file.objects.get(index)?.id.span;
    let plan_if_meant =
        |document: &Document| if document.root.owner.span == span { plan(Editor(file.text()), document) } else { None };
    let (mut plans, mut wanted): (Vec<_>, Vec<_>) =
        map_objects(file, |document| (plan_if_meant(document), fingerprint(document))).into_iter().unzip();
    let Rewrite { splice, results } = plans.get_mut(index)?.take()?;
    if splice.range.is_empty() && splice.text.is_empty() {
        return Some(file.clone());
    }
    wanted.splice(index..=index, results);
    let (edited, found) =
        File::read_and_map(file.name().to_owned(), splice.apply(file.text())?, &fingerprint, &mut |_| {});
    (found == wanted).then_some(edited)
}
