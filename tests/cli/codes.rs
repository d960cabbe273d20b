//! The inputs in `docs/codes`, which the manual shows under each code.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use allocsim::Code;
use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/codes");

fn printed_by_script(script: &Path) -> String {
    let bin = Path::new(env!("CARGO_BIN_EXE_allocsim")).parent().unwrap();
    let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("sh");
    command.arg(script).current_dir(&folder).env("PATH", path).env("NO_COLOR", "1");
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

fn raises(example: &Path, code: Code) -> bool {
    if example.extension().unwrap() == "sh" {
        return printed_by_script(example).contains(&format!("{}[{}]", code.severity().as_str(), code.as_str()));
    }
    let report = allocsim::analyze(&std::fs::read_to_string(example).unwrap());
    let sections = serde_json::to_value(&report).unwrap();
    let entries = sections.as_object().unwrap().values().filter_map(Value::as_array).flatten();
    let mut doubts = entries.filter_map(|entry| entry["unchecked"].as_array()).flatten();
    report.diagnostics.iter().any(|finding| finding.code == code) || doubts.any(|doubt| doubt["code"] == code.as_str())
}

#[test]
fn each_code_has_an_input_that_raises_it() {
    let mut left: BTreeSet<&str> = Code::ALL.iter().map(|code| code.as_str()).collect();
    for example in std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()) {
        let code = Code::parse(example.file_stem().unwrap().to_str().unwrap()).unwrap();
        assert!(raises(&example, code), "{} does not raise its code", example.display());
        assert!(left.remove(code.as_str()), "{} has two inputs", code.as_str());
    }
    assert!(left.is_empty(), "docs/codes has no input for {left:?}");
}
