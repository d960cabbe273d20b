//! `metadata`, and the checks that the API server makes on that of every object.

use super::names;
use crate::base::words;
use crate::diagnostic::{Code, Findings};
use crate::manifest::{
    BARE_KEY, Document, Field, Keys, Prop, Shape, YamlValue, has_placeholder, is_bare_key, optional, unchecked,
};

const ANNOTATION_BYTES: usize = 262_144;
/// The annotation in which kubectl keeps a copy of the whole manifest, with whatever credentials that has.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

const UNREAD_KEYS: &str = "deletionGracePeriodSeconds generation managedFields ownerReferences \
    resourceVersion selfLink uid";

/// The top level of an object. A field that slipped out of `spec` lands here.
pub const fn object(props: &'static [Prop]) -> Shape {
    Shape::Partial(Keys::Known, props, "apiVersion kind metadata status")
}

pub const ABOUT_SPEC: &str = "What the object is to be.";
pub const ABOUT_STATUS: &str = "What the cluster last reported, as an export has it.";
const ABOUT_LABELS: &str = "Pairs of key and value, by which selectors find it.";
pub const ABOUT_ANNOTATIONS: &str = "Notes for controllers and tools, which no selector sees.";

pub const fn spec(shape: &'static Shape) -> Prop {
    optional("spec", shape).about(ABOUT_SPEC)
}

pub const fn unchecked_status(offered: &'static Shape) -> Prop {
    unchecked("status", offered).about(ABOUT_STATUS)
}

const NAME: Prop = optional("name", &Shape::Text).about("The name by which other objects refer to it.");
const GENERATE_NAME: Prop =
    optional("generateName", &Shape::Text).about("The start of a name that the cluster completes.");
const NAMESPACE: Prop = optional("namespace", &Shape::Text).about("Its namespace, which is `default` if left out.");
const CREATED: Prop = optional("creationTimestamp", &Shape::Time).about("When it was made, for rules that go by age.");
const DELETED: Prop = optional("deletionTimestamp", &Shape::Time).about("Set while it is being deleted.");

pub const FINALIZERS: Prop =
    unchecked("finalizers", &Shape::List(&Shape::Text)).opaque().about("What must let go of it before it is deleted.");

const OWNER: Shape = Shape::Partial(
    Keys::Open,
    &[
        optional("kind", &Shape::Text).about("The owner's kind."),
        optional("name", &Shape::Text).about("The owner's name."),
        optional("uid", &Shape::Text).about("The owner's `metadata.uid`."),
        optional("controller", &Shape::Bool).about("Whether this is the one owner that manages it."),
    ],
    "apiVersion blockOwnerDeletion",
);

pub const METADATA: Shape = Shape::Partial(
    Keys::Known,
    &[
        NAME,
        GENERATE_NAME,
        NAMESPACE,
        optional("labels", &Shape::Custom(check_labels)).about(ABOUT_LABELS),
        optional("annotations", &Shape::Custom(check_annotations)).opaque().about(ABOUT_ANNOTATIONS),
        CREATED,
        DELETED,
        FINALIZERS,
        unchecked("uid", &Shape::Text).about("The id that the cluster gave it, which marks it as already running."),
        unchecked("ownerReferences", &Shape::List(&OWNER)).about("The objects that it belongs to."),
    ],
    UNREAD_KEYS,
);

/// The metadata of a template, or of a patch: a wrong type is reported at its key, anything else on the map.
pub const TEMPLATE_METADATA: Shape = Shape::Partial(
    Keys::Known,
    &[
        optional("labels", &LABELS).about(ABOUT_LABELS),
        optional("annotations", &ANNOTATIONS).opaque().about(ABOUT_ANNOTATIONS),
        NAME.only_checked(),
        GENERATE_NAME.only_checked(),
        NAMESPACE.only_checked(),
        CREATED.only_checked(),
        DELETED.only_checked(),
    ],
    UNREAD_KEYS,
);

pub const OF_TEMPLATE: Prop =
    optional("metadata", &TEMPLATE_METADATA).about("The labels and annotations that each one starts with.");

pub const LABELS: Shape = Shape::Ruled(&Shape::TEXT_MAP, check_labels);
pub const ANNOTATIONS: Shape = Shape::Ruled(&Shape::TEXT_MAP, check_annotations);

pub fn check(document: &Document, findings: &mut Findings) {
    let metadata = document.root.get("metadata");
    METADATA.check(&metadata, findings);
    let [name, namespace, prefix] = ["name", "namespace", "generateName"].map(|key| metadata.get(key));
    match (name.text(), prefix.text()) {
        (Some(text), _) if !text.is_empty() && !names::is_object_name(text) => {
            findings.push(name.must(names::OBJECT_NAME))
        }
        (_, Some(text)) if !names::is_object_name(&format!("{text}x")) => {
            findings.push(prefix.must(names::OBJECT_NAME))
        }
        _ if document.root.owner.name.is_empty() && (!name.is_set() || name.text().is_some()) => {
            findings.push(name.missing())
        }
        _ => {}
    }
    if !namespace.str().is_empty() && !names::is_dns_label(namespace.str()) {
        findings.push(namespace.must(names::DNS_LABEL));
    }
    let labels = metadata.get("labels");
    if document.in_list && labels.raw_entries().iter().any(|entry| entry.value.is_null()) {
        findings.push(labels.must("not hold a null inside a List"));
    }
}

fn check_labels(field: &Field, findings: &mut Findings) {
    check_pairs(field, findings, label_problem);
}

fn check_annotations(field: &Field, findings: &mut Findings) {
    check_pairs(field, findings, annotation_problem);
    let bytes: usize =
        field.raw_entries().iter().map(|entry| entry.key.len() + entry.value.text().map_or(0, str::len)).sum();
    if bytes > ANNOTATION_BYTES {
        findings.push(field.must("take at most 262,144 bytes"));
    }
}

/// A value that is refused may be any line that was indented too far, so only a placeholder is repeated.
pub fn label_problem(key: &str, value: &str) -> Option<String> {
    let subject =
        || if has_placeholder(value) { words::code(value) } else { format!("The value of {}", words::code(key)) };
    names::key_problem(key).or_else(|| (!names::is_label_value(value)).then(|| names::not_a_value(&subject())))
}

pub fn annotation_problem(key: &str, _value: &str) -> Option<String> {
    if names::is_annotation_key(key) { None } else { names::key_problem(key) }
}

fn check_pairs(field: &Field, findings: &mut Findings, problem: fn(&str, &str) -> Option<String>) {
    Shape::ANY_MAP.check(field, findings);
    for entry in field.raw_entries() {
        let key = &*entry.key;
        let value = entry.value.text().unwrap_or_default();
        if !matches!(entry.value.value, YamlValue::Text(_) | YamlValue::Null) {
            let message = format!(
                "{} must be text, but is {}. {}",
                words::code(key),
                field.describe(&entry.value),
                field.refusal()
            );
            let error = field.error(Code::WrongType, message);
            findings.push(field.at(key, Some(entry)).fix_quotes(error));
        } else if let Some(problem) = problem(key, value) {
            let problem = match entry {
                _ if is_bare_key(entry, &field.owner.source.text) => BARE_KEY,
                _ if entry.has_stray_key() => "A key here has a `:`, a `=` or an `@`, which no key takes.",
                _ => &problem,
            };
            let message = format!("{problem} {}", field.refusal());
            findings.push(field.error_about(&format!("{key}{value}"), Code::InvalidValue, message));
        }
    }
}

fn controller_reference<'a>(metadata: &Field<'a>) -> Option<Field<'a>> {
    metadata.get("ownerReferences").items().find(|owner| owner.get("controller").is_true())
}

/// The uid of the object that controls this one.
pub fn controller(metadata: &Field) -> Option<String> {
    controller_reference(metadata)?.get("uid").if_set(Field::string)
}

/// The object that controls another in its namespace.
#[derive(Clone, Debug)]
pub struct Owner {
    pub kind: String,
    pub name: String,
}

impl Owner {
    pub fn read(metadata: &Field) -> Option<Self> {
        let reference = controller_reference(metadata)?;
        Some(Self { kind: reference.get("kind").string(), name: reference.get("name").string() })
    }
}
