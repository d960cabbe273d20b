//! The Scenario's schema, put together from the features' fields.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::kube::validation::LABEL_NAME;
use crate::limits;
use crate::manifest::{Keys, Prop, Shape, optional};
use crate::simulate::FEATURES;

pub const ALLOW: Prop =
    optional("allow", &Shape::TEXTS).about("Codes of doubts to accept, and of warnings and notices to leave out.");
pub const NAMESPACE: Prop = optional("namespace", &LABEL_NAME)
    .about("The namespace of the manifests that name none, as with `kubectl apply -n`. It holds for all Scenarios.");
pub const EXPECT: &str = "expect";

const METADATA: Shape = Shape::Object(Keys::Open, &[optional("name", &Shape::Text)]);

/// Shapes refer to each other for the life of the program, and this is made once.
fn lasting<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub fn what_if_fields() -> impl Iterator<Item = Prop> {
    let fields = FEATURES.iter().flat_map(|feature| feature.fields()).filter(|field| !field.key.contains('.'));
    fields.copied().unique_by(|field| field.key)
}

pub static SPEC: LazyLock<Shape> = LazyLock::new(|| {
    let forms = FEATURES.iter().flat_map(|feature| feature.expectation_forms()).unique_by(|form| form.key);
    let list = Shape::List(lasting(Shape::Choice(forms.collect_vec().leak())));
    let expect =
        optional(EXPECT, lasting(Shape::Limited(lasting(list), limits::EXPECTATIONS))).about("What must hold.");
    Shape::Object(Keys::Closed, what_if_fields().chain([NAMESPACE, expect, ALLOW]).collect_vec().leak())
});

pub static SCENARIO: LazyLock<Shape> = LazyLock::new(|| {
    Shape::Partial(
        Keys::Closed,
        lasting([
            optional("spec", &SPEC).about("What-ifs to try on the manifests, and what must hold."),
            optional("metadata", &METADATA),
        ]),
        "apiVersion kind",
    )
});
