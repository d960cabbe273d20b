//! The shape of the code: the core's layers import only from those above them in `lib.rs`, and in no crate do two
//! siblings import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

use crate::support::read;

/// A module's path from the crate's root.
type Module = Vec<String>;

/// The paths that one file names, outside its tests.
#[derive(Default)]
struct Paths {
    used: Vec<Vec<String>>,
    reexported: Vec<Vec<String>>,
}

fn flatten(tree: &UseTree, prefix: &[String]) -> Vec<Vec<String>> {
    let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &with(&path.ident)),
        UseTree::Name(name) => vec![with(&name.ident)],
        UseTree::Rename(rename) => vec![with(&rename.ident)],
        UseTree::Glob(_) => vec![prefix.to_vec()],
        UseTree::Group(group) => group.items.iter().flat_map(|tree| flatten(tree, prefix)).collect(),
    }
}

impl Visit<'_> for Paths {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if module.ident == "tests" => {}
            Item::Use(import) => {
                self.used.extend(flatten(&import.tree, &[]));
                self.reexported.extend(flatten(&import.tree, &[]));
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.used.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn sources(folder: &str) -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let files =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs"));
    let module = |file: &Path| -> Module {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        path.iter()
            .map(|step| step.to_string_lossy().into_owned())
            .filter(|step| step != "mod" && step != "lib")
            .collect()
    };
    let all = files.map(|file| (module(&file), std::fs::read_to_string(file).unwrap()));
    all.filter(|(module, _)| module.first().is_none_or(|top| top != "bin")).collect()
}

/// Each module, with each module that it imports from. A name that a parent passes on counts for the file that has it.
fn imports(sources: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let parse = |text: &String| {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        paths
    };
    let paths: BTreeMap<&Module, Paths> = sources.iter().map(|(module, text)| (module, parse(text))).collect();
    let resolve = |from: &Module, path: &[String]| {
        let mut module = match path[0].as_str() {
            "crate" => Vec::new(),
            "super" => from.clone(),
            _ => return None,
        };
        for step in path.iter().filter(|step| *step != "crate") {
            let child = |name: &String| [&module[..], std::slice::from_ref(name)].concat();
            if step == "super" {
                module.pop();
            } else if sources.contains_key(&child(step)) {
                module = child(step);
            } else {
                let passed_on = paths[&module].reexported.iter().find(|path| path.last() == Some(step));
                return Some(
                    passed_on.map(|path| child(&path[0])).filter(|child| sources.contains_key(child)).unwrap_or(module),
                );
            }
        }
        Some(module)
    };
    let of = |(from, paths): (&&Module, &Paths)| -> Vec<_> {
        paths.used.iter().filter_map(|path| Some(((*from).clone(), resolve(from, path)?))).collect()
    };
    paths.iter().flat_map(of).collect()
}

/// The siblings that are left after all that are on no circle have been taken away.
fn circles(imports: &BTreeSet<(Module, Module)>) -> BTreeSet<(String, String)> {
    let between_siblings = |(from, to): &(Module, Module)| {
        let fork = from.iter().zip(to).position(|(a, b)| a != b)?;
        Some((from[..=fork].join("::"), to[..=fork].join("::")))
    };
    let mut edges: BTreeSet<_> = imports.iter().filter_map(between_siblings).collect();
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| before.iter().any(|edge| edge.0 == *to) && before.iter().any(|edge| edge.1 == *from));
        if edges.len() == before.len() {
            return edges;
        }
    }
}

#[test]
fn a_circle_is_found_through_a_parent() {
    let files =
        [("", "mod a;"), ("a", "use b::B;"), ("a b", "use crate::a::c::C;"), ("a c", "fn f() { super::B::new(); }")];
    let sources = files.map(|(module, text)| (module.split_whitespace().map(str::to_owned).collect(), text.to_owned()));
    assert_eq!(circles(&imports(&sources.into())).len(), 2);
}

#[test]
fn no_siblings_import_each_other() {
    for folder in ["src", "www/model/src", "www/ui/src"] {
        assert_eq!(circles(&imports(&sources(folder))), BTreeSet::new(), "{folder}");
    }
}

#[test]
fn a_layer_imports_only_from_those_above_it() {
    let lib = read("src/lib.rs");
    let layer =
        |module: &Module| lib.split("\n\n").position(|layer| layer.contains(&format!("mod {};", module[0]))).unwrap();
    for (from, to) in imports(&sources("src")) {
        if !from.is_empty() && !to.is_empty() && from[0] != to[0] {
            assert!(layer(&to) < layer(&from), "{from:?} imports {to:?}");
        }
    }
}

#[test]
fn the_lower_layers_name_no_kind_and_no_product() {
    let products = ["Fleet", "GameServer", "Scenario", "KubeBlocks", "Origin::DataPlane"];
    let kinds = ["\"Pod\"", "\"Node\"", "\"Deployment\"", "\"Secret\""];
    for (module, text) in sources("src") {
        let banned = match module.first().map(String::as_str) {
            Some("manifest") => [&products[..], &kinds].concat(),
            Some("kube" | "scheduler") => products.to_vec(),
            _ => continue,
        };
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            assert!(!banned.iter().any(|name| line.contains(name)), "{module:?}: {line}");
        }
    }
}

/// The Report's released `agones::Verdict` says why one server was picked, and keeps its name.
#[test]
fn no_two_types_share_a_name() {
    let name = |item: Item| match item {
        Item::Struct(own) => Some(own.ident),
        Item::Enum(own) => Some(own.ident),
        Item::Trait(own) => Some(own.ident),
        Item::Type(own) => Some(own.ident),
        _ => None,
    };
    let texts =
        ["src", "src/bin", "www/model/src", "www/ui/src"].into_iter().flat_map(|own| sources(own).into_values());
    let names = texts.flat_map(|text| syn::parse_file(&text).unwrap().items).filter_map(name);
    let mut seen = BTreeSet::new();
    assert_eq!(
        Vec::from_iter(names.map(|name| name.to_string()).filter(|name| !seen.insert(name.clone()))),
        ["Verdict"]
    );
}
