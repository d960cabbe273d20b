//! A container's `env` and `envFrom`.

use super::{FILLED, OBJECT_NAME, check_word, checked, demand, exactly_one, needed};
use crate::diagnostic::Findings;
use crate::kube::names;
use crate::kube::quantity::{self, Quantity};
use crate::kube::resources::{OVERCOMMITTED, is_hugepages};
use crate::manifest::Keys::Known;
use crate::manifest::Shape::{Bool, Defaulted, List, Object, Partial, Ruled, Text};
use crate::manifest::{Field, Prop, Shape};

pub const ENV: Prop = checked("env", &List(&Ruled(&VARIABLE, check_variable)));
pub const ENV_FROM: Prop = checked(
    "envFrom",
    &List(&Ruled(&IMPORT, |field, findings| exactly_one(field, &["configMapRef", "secretRef"], findings))),
);

const VARIABLE: Shape = Object(
    Known,
    &[needed("name", &NAME), checked("value", &Text), checked("valueFrom", &Ruled(&SOURCE, check_source))],
);

const NAME: Shape = Ruled(&FILLED, check_name);
const PREFIX: Shape = Ruled(&Text, check_name);

fn check_name(name: &Field, findings: &mut Findings) {
    let is_allowed = name.str().chars().all(|c| matches!(c, ' '..='~') && c != '=');
    demand(name, is_allowed, "be printable ASCII without `=`", findings);
}

const SOURCE: Shape = Object(
    Known,
    &[
        checked("fieldRef", &POD_FIELD),
        checked("resourceFieldRef", &RESOURCE_FIELD),
        checked("configMapKeyRef", &KEY),
        checked("secretKeyRef", &KEY),
        checked("fileKeyRef", &Partial(Known, &[], "key optional path volumeName")),
    ],
);

const POD_FIELD: Shape = Object(
    Known,
    &[needed("fieldPath", &Ruled(&Text, |path, findings| check_path(path, IN_VARIABLES, findings))), VERSION],
);
pub const POD_FIELD_AS_FILE: Shape = Object(
    Known,
    &[needed("fieldPath", &Ruled(&Text, |path, findings| check_path(path, IN_FILES, findings))), VERSION],
);
const VERSION: Prop = checked("apiVersion", &Defaulted(&["v1"]));

const IN_VARIABLES: &str =
    "spec.nodeName spec.host spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs";
const IN_FILES: &str = "metadata.labels metadata.annotations";

pub const RESOURCE_FIELD: Shape = Object(
    Known,
    &[needed("resource", &Ruled(&Text, check_resource)), checked("containerName", &Text), checked("divisor", &DIVISOR)],
);
/// An export has `"0"` for none.
const DIVISOR: Shape = Ruled(&quantity::SHAPE, |divisor, findings| {
    let is_unit = |bytes: i64| [1000_i64, 1024].iter().any(|base| (0..=6).any(|power| base.pow(power) == bytes));
    let is_allowed = Quantity::read(divisor).map(Quantity::whole).is_none_or(|whole| whole == 0 || is_unit(whole));
    demand(divisor, is_allowed, "be one unit, such as `1m` or `1Mi`", findings);
});

const KEY: Shape = Object(
    Known,
    &[
        needed("name", &OBJECT_NAME),
        needed("key", &Ruled(&Text, |key, findings| check_word(key, "-_.", findings))),
        checked("optional", &Bool),
    ],
);

const IMPORT: Shape =
    Object(Known, &[checked("configMapRef", &WHOLE), checked("secretRef", &WHOLE), checked("prefix", &PREFIX)]);
/// Here alone, the API server lets a name end in `-`.
const IMPORTED_NAME: Shape = Ruled(&FILLED, |name, findings| {
    demand(name, names::is_object_name(name.str().trim_end_matches('-')), names::OBJECT_NAME, findings);
});
const WHOLE: Shape = Object(Known, &[needed("name", &IMPORTED_NAME), checked("optional", &Bool)]);

fn check_variable(variable: &Field, findings: &mut Findings) {
    let source = variable.get("valueFrom");
    demand(&source, !source.is_set() || variable.get("value").str().is_empty(), "not stand beside a `value`", findings);
}

fn check_source(source: &Field, findings: &mut Findings) {
    exactly_one(source, &Vec::from_iter(SOURCE.keys()), findings);
}

fn check_path(field: &Field, further: &str, findings: &mut Findings) {
    let path = field.str();
    let is_subscript = ["metadata.labels['", "metadata.annotations['"].iter().any(|map| path.starts_with(map));
    let mut known = ["metadata.name", "metadata.namespace", "metadata.uid"].into_iter().chain(further.split(' '));
    let is_known = known.any(|known| known == path) || (is_subscript && path.ends_with("']"));
    demand(field, is_known, "be a field that a pod can see here, such as `metadata.name`", findings);
}

fn check_resource(field: &Field, findings: &mut Findings) {
    let is_known = match field.str().split_once('.') {
        Some(("limits" | "requests", name)) => OVERCOMMITTED.contains(&name) || is_hugepages(name),
        _ => false,
    };
    demand(field, is_known, "be a request or a limit, such as `limits.memory`", findings);
}
