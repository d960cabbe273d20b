//! The Scenario's TypeScript type and JSON Schema, from the shape that checks it.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::manifest::{Prop, Shape};
use crate::scenario::API_VERSION;
use crate::scenario::schema::SPEC;

pub fn typescript() -> String {
    let import = "import type { Int } from \"./report.js\";";
    format!("{import}\n\n/** The `spec` of a Scenario. */\nexport interface Scenario {}\n", type_of(&SPEC, ""))
}

fn type_of(shape: &Shape, margin: &str) -> String {
    match shape.bare() {
        Shape::Text | Shape::Time => "string".to_owned(),
        Shape::Duration { .. } => "string | number".to_owned(),
        Shape::Bool => "boolean".to_owned(),
        Shape::Int(_, max) if max >= 1 << 53 => "Int".to_owned(),
        Shape::Int(..) | Shape::Amount { .. } | Shape::Number(_) | Shape::Chance => "number".to_owned(),
        Shape::OrScalar(map, scalar) => format!("{} | {}", type_of(scalar, margin), type_of(map, margin)),
        Shape::Share | Shape::IntOrPercent => "number | `${number}%`".to_owned(),
        Shape::OneOf(names) | Shape::Release(names) => names.iter().map(|name| json!(name)).join(" | "),
        Shape::Map(value) => format!("Record<string, {}>", type_of(value, margin)),
        Shape::Object(_, []) => "Record<string, never>".to_owned(),
        Shape::Object(_, props) => members(props.iter().copied(), margin),
        Shape::Choice(props) => {
            props.iter().map(|&prop| members([Prop { is_required: true, ..prop }], margin)).join(" | ")
        }
        Shape::OrJson(Shape::List(_)) => "object[] | string".to_owned(),
        Shape::OrJson(_) => "object | string".to_owned(),
        _ => format!("Array<{}>", type_of(shape.item().expect("a Scenario's shape must have a type"), margin)),
    }
}

fn members(props: impl IntoIterator<Item = Prop>, margin: &str) -> String {
    let inner = format!("{margin}  ");
    let member = |Prop { key, shape, is_required, about, .. }: Prop| {
        assert!(!about.is_empty(), "`{key}` must say what it means");
        format!(
            "{inner}/** {about} */\n{inner}{key}{}: {};\n",
            if is_required { "" } else { "?" },
            type_of(shape, &inner)
        )
    };
    format!("{{\n{}{margin}}}", props.into_iter().map(member).join(""))
}

pub fn json_schema() -> Value {
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An allocsim Scenario",
        "type": "object",
        "required": ["apiVersion", "kind"],
        "additionalProperties": false,
        "properties": {
            "apiVersion": {"const": API_VERSION},
            "kind": {"const": "Scenario"},
            "metadata": {"type": "object", "properties": {"name": {"type": "string"}}},
            "spec": schema_of(&SPEC),
        },
    })
}

fn schema_of(shape: &Shape) -> Value {
    let chance = json!({"type": "number", "minimum": 0, "maximum": 1});
    match shape.bare() {
        Shape::Text | Shape::Time => json!({"type": "string"}),
        Shape::Duration { least, limit } => json!({"type": ["string", "integer"], "minimum": least, "maximum": limit}),
        Shape::Bool => json!({"type": "boolean"}),
        Shape::Int(least, limit) | Shape::Amount { least, limit } => {
            json!({"type": "integer", "minimum": least, "maximum": limit})
        }
        Shape::Number(limit) => json!({"type": "number", "minimum": 0, "maximum": limit}),
        Shape::IntOrPercent => json!({"type": ["integer", "string"], "minimum": 0, "pattern": r"^\d+%$"}),
        Shape::OrScalar(map, scalar) => json!({"anyOf": [schema_of(scalar), schema_of(map)]}),
        Shape::Chance => chance,
        Shape::Share => {
            json!({"anyOf": [chance, {"type": "string", "pattern": r"^(100(\.0*)?|\d\d?(\.\d*)?|\.\d+) *%$"}]})
        }
        Shape::OneOf(names) => json!({"enum": names}),
        Shape::Release(names) => {
            let unquoted = names.iter().map(|name| name.parse::<Value>().unwrap());
            json!({"enum": names.iter().map(|name| json!(name)).chain(unquoted).collect_vec()})
        }
        Shape::List(item) => json!({"type": "array", "items": schema_of(item)}),
        Shape::Set => with(schema_of(&Shape::TEXTS), "uniqueItems", true),
        Shape::Limited(list, limit) => with(schema_of(list), "maxItems", limit),
        Shape::Map(value) => json!({"type": "object", "additionalProperties": schema_of(value)}),
        Shape::Object(_, props) => object(props),
        Shape::Choice(props) => with(with(object(props), "minProperties", 1), "maxProperties", 1),
        Shape::OrJson(Shape::List(_)) => json!({"type": ["array", "string"]}),
        Shape::OrJson(_) => json!({"type": ["object", "string"]}),
        _ => panic!("a Scenario's shape must have a schema"),
    }
}

fn object(props: &[Prop]) -> Value {
    let properties: Value =
        props.iter().map(|prop| (prop.key, with(schema_of(prop.shape), "description", prop.about))).collect();
    let schema = json!({"type": "object", "additionalProperties": false, "properties": properties});
    match props.iter().filter(|prop| prop.is_required).map(|prop| prop.key).collect_vec() {
        required if required.is_empty() => schema,
        required => with(schema, "required", required),
    }
}

fn with(mut schema: Value, keyword: &str, value: impl Into<Value>) -> Value {
    schema[keyword] = value.into();
    schema
}
