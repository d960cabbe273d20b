//! `allocsim diff`

use std::path::PathBuf;

use allocsim::workbench::compare;
use allocsim::workbench::present::markdown;

use crate::files::{self, Checks};
use crate::{Output, terminal};

#[derive(clap::Args)]
#[command(after_help = "The exit status is that of `allocsim report AFTER`: a difference alone is no failure.")]
pub struct Arguments {
    /// The manifests as they are: a file, a folder, or `-`
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    before: PathBuf,
    /// The manifests as they would be
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    after: PathBuf,
    /// Add this to both sides, such as an export or a Scenario; may be repeated
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    with: Vec<PathBuf>,
    /// How to print the differences
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    checks: Checks,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// For programs
    Json,
    /// For a pull request
    Markdown,
}

pub fn run(arguments: &Arguments) -> Result<Output, String> {
    let paths = [&arguments.before, &arguments.after];
    files::check_stdin(paths.into_iter().chain(&arguments.with))?;
    // The shared files go first, so that a manifest replaces its exported copy.
    let shared = files::read(&arguments.with)?;
    let [before, after] = paths.map(|path| {
        files::read(std::slice::from_ref(path)).map(|own| arguments.checks.simulate(&[shared.clone(), own].concat()))
    });
    let (before, after) = (before?, after?);
    let passed = arguments.checks.judge(&after)?;
    let differences = compare::compare(&before, &after);
    let text = match arguments.output {
        Format::Text => terminal::blocks(&compare::outline(&differences)),
        Format::Json => crate::json(&serde_json::json!({"apiVersion": after.api_version, "differences": differences}))?,
        Format::Markdown => markdown::differences(&differences),
    };
    Ok(Output { text, passed })
}
