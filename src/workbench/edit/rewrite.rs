//! Changes one object's text, and reads the result again to see that nothing else changed.

use crate::diagnostic::Findings;
use crate::input::File;
use crate::manifest::edit::{Editor, Splice};
use crate::manifest::{self, Document, Fingerprint, Node};

/// Above this size a text is an export, whose layout holds no surprises, and after an edit its objects are only counted.
const CHECKED_BYTES: usize = 1 << 20;

/// What to do to one object's text.
pub struct Plan {
    pub splice: Splice,
    /// The objects that must then stand in its place.
    pub results: Vec<Fingerprint>,
}

impl Plan {
    pub fn keep(root: &Node) -> Self {
        Self { splice: Splice::NONE, results: vec![root.fingerprint()] }
    }
}

/// What `look` makes of each object. Trees are not kept, so this parses the file again.
pub fn map_objects<T>(file: &File, look: impl Fn(&Document) -> T) -> Vec<T> {
    manifest::read(&file.source, &mut |document, _: &mut Findings| look(document)).objects
}

fn fingerprints(file: &File) -> Vec<Fingerprint> {
    map_objects(file, |document| document.root.node.map(Node::fingerprint).unwrap_or_default())
}

/// Carries out `plan` on the object with this index. None unless the new text holds just what was planned: an anchor, for
/// one, would carry the change into other objects.
pub fn rewrite(file: &File, index: usize, plan: impl Fn(Editor, &Document) -> Option<Plan>) -> Option<File> {
    let span = file.objects.get(index)?.id.span;
    let is_meant = |document: &Document| document.root.owner.span == span;
    let mut plans =
        map_objects(file, |document| if is_meant(document) { plan(Editor(file.text()), document) } else { None });
    let Plan { splice, results } = plans.get_mut(index)?.take()?;
    if splice.range.is_empty() && splice.text.is_empty() {
        return Some(file.clone());
    }
    let edited = File::read(file.name(), splice.apply(file.text())?);

    if file.text().len() > CHECKED_BYTES {
        return (edited.objects.len() + 1 == file.objects.len() + results.len()).then_some(edited);
    }
    let mut wanted = fingerprints(file);
    wanted.splice(index..=index, results);
    (fingerprints(&edited) == wanted).then_some(edited)
}
