//! What a later version of the manifests leaves out. An export does not show who owns a field or an object, and a
//! comparison does: Helm, Flux and Argo CD remove what their earlier version had.

use indexmap::{IndexMap, IndexSet};

use crate::answer::{Difference, Effect, Harm, Ranked};
use crate::apply::{is_plain_name, merge};
use crate::base::words;
use crate::input::{Object, World};
use crate::manifest::YamlNode;

/// For each manifest that has a live object, by its kind and name.
pub struct Manifests(IndexMap<String, Fields>);

/// Paths within `spec`.
#[derive(Default)]
struct Fields {
    written: IndexSet<String>,
    /// Those that the merged object has.
    standing: IndexSet<String>,
}

impl Manifests {
    pub fn of(world: &World) -> Self {
        let entry = |[live, manifest]: [&Object; 2]| {
            (format!("{} {}", live.id.kind, live.id.qualified_name()), Fields::of(live, manifest).unwrap_or_default())
        };
        Self(world.pairs().into_iter().map(entry).collect())
    }

    /// One for each object that is dropped, and for each that drops fields which the simulation keeps.
    pub fn omitted_in(&self, after: &Self) -> Vec<Ranked> {
        let omission = |(object, earlier): (&String, &Fields)| {
            let (aspect, outcome, harm) = match after.0.get(object) {
                None => ("its manifest".to_owned(), "dropped, which may delete it", Harm::Loss),
                Some(later) => {
                    let kept = earlier.written.difference(&later.written).filter(|&path| later.standing.contains(path));
                    let paths = words::and(kept.map(|path| words::code(path)));
                    (
                        Some(paths).filter(|paths| !paths.is_empty())?,
                        "dropped, and simulated as if it stayed",
                        Harm::Doubt,
                    )
                }
            };
            let (before, after) = (Some("written".to_owned()), Some(outcome.to_owned()));
            let difference = Difference { subject: object.clone(), aspect, before, after, effect: Effect::Worse };
            Some(Ranked { difference, harm: Some(harm), distance: 0.0 })
        };
        self.0.iter().filter_map(omission).collect()
    }
}

impl Fields {
    fn of(live: &Object, manifest: &Object) -> Option<Self> {
        let (live_tree, tree) = (live.tree()?, manifest.tree()?);
        let document = tree.document(&manifest.id);
        let merged = merge(&live_tree.document(&live.id), &document);
        let [written, standing] = [document.root.node?, &merged].map(|root| {
            let mut paths = IndexSet::new();
            root.entry("spec").inspect(|spec| add_paths(&spec.value, "spec".to_owned(), &mut paths));
            paths
        });
        Some(Self { written, standing })
    }
}

/// A list counts as one field, unless its items have names.
fn add_paths(node: &YamlNode, path: String, paths: &mut IndexSet<String>) {
    for entry in node.entries().iter().filter(|entry| !entry.has_stray_key()) {
        add_paths(&entry.value, format!("{path}.{}", words::clipped(&entry.key)), paths);
    }
    for item in node.items() {
        if let Some(name) = item.entry("name").and_then(|name| name.value.text()).filter(|name| is_plain_name(name)) {
            add_paths(item, format!("{path}[{name}]"), paths);
        }
    }
    if node.entries().is_empty() {
        paths.insert(path);
    }
}
