//! `allocsim diff`

use std::path::PathBuf;

use allocsim::workbench::compare::{Comparison, Outcomes};

use crate::checks::Checks;
use crate::files::{self, Folders};
use crate::output::{self, Output};
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "The exit status is that of ‘allocsim report AFTER’: a difference alone is no failure.")]
pub struct Arguments {
    /// The manifests as they are: a file, a folder, or ‘-’ for standard input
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
    folders: Folders,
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
    let Arguments { before, after, with, folders, checks, .. } = arguments;
    files::check_stdin([before, after].into_iter().chain(with))?;
    // The shared files go first, so that a manifest replaces its exported copy.
    let shared = folders.read(with)?;
    let simulate = |path| {
        folders
            .read(std::slice::from_ref(path))
            .map(|own| Outcomes::of(&[shared.clone(), own].concat(), &checks.options()))
    };
    let before = simulate(before)?;
    let after = simulate(after)?;
    let passed = checks.judge(&after.report)?;
    let comparison = Comparison::new(&before, &after);
    let text = match arguments.output {
        Format::Text => terminal::blocks(&comparison.outline()),
        Format::Json => output::json(&serde_json::json!({
            "apiVersion": after.report.api_version,
            "summary": comparison.summary,
            "differences": comparison.differences,
        }))?,
        Format::Markdown => comparison.markdown(),
    };
    Ok(Output { text, passed })
}
