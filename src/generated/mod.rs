//! Keeps the published types equal to what the Rust source says. `./dev generate` rewrites them.

mod report_types;
mod scenario_types;

const NOTICE: &str = "// Generated from the Rust source by `./dev generate`.\n\n";

fn assert_current(path: &str, generated: &str) {
    let file = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&file, generated).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == generated, "{path} is stale: run ./dev generate");
}

#[test]
fn the_typescript_types_are_current() {
    assert_current("www/module/report.ts", &format!("{NOTICE}{}", report_types::typescript()));
    assert_current("www/module/scenario.ts", &format!("{NOTICE}{}", scenario_types::typescript()));
}

#[test]
fn the_json_schema_is_current() {
    assert_current("www/static/scenario.schema.json", &format!("{:#}\n", scenario_types::json_schema()));
}

#[test]
fn the_manual_names_each_scenario_field() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenario.md")).unwrap();
    for key in crate::scenario::schema::SPEC.keys() {
        assert!(manual.contains(&format!("| `{key}")), "docs/scenario.md lacks `{key}`");
    }
}
