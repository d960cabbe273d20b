//! The Report's TypeScript types, from its Rust types.

use std::any::TypeId;

use ts_rs::{Config, TS, TypeVisitor};

use crate::report::Report;

#[derive(Default)]
struct Declarations {
    seen: Vec<TypeId>,
    text: Vec<String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if self.seen.contains(&TypeId::of::<T>()) {
            return;
        }
        self.seen.push(TypeId::of::<T>());
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&Config::default()));
            if !self.text.contains(&declaration) {
                self.text.push(declaration);
            }
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

/// Rust's examples mean nothing in TypeScript.
fn without_examples(text: &str) -> String {
    let mut in_example = false;
    let kept = text.lines().filter(|line| {
        let is_fence = line.contains("```");
        in_example ^= is_fence;
        !in_example && !is_fence && line.trim() != "*"
    });
    kept.map(|line| format!("{}\n", line.trim_end())).collect()
}

pub fn typescript() -> String {
    let mut declarations = Declarations::default();
    declarations.visit::<Report>();
    // The order of the visits changes from one build to the next.
    declarations.text.sort_by_key(|text| text.rsplit_once("export type ").map(|(_, rest)| rest.to_owned()));
    without_examples(&declarations.text.join("\n"))
}
