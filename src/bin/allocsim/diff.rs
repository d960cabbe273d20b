//! `allocsim diff`

use std::path::{Component, PathBuf};

use allocsim::File;
use allocsim::workbench::Effect;
use allocsim::workbench::compare::{Comparison, Outcomes};

use crate::checks::Checks;
use crate::files::{self, Folders, Missing};
use crate::output::{self, Output};
use crate::terminal;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is that of ‘allocsim report AFTER’, unless --deny-worse finds a change for the worse."
)]
pub struct DiffArguments {
    /// The manifests as they are: a file, a folder, or ‘-’ for standard input
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    before: PathBuf,
    /// The manifests as they would be
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    after: PathBuf,
    /// Compare only this file or folder within the folders BEFORE and AFTER; BEFORE may lack it; may be repeated
    #[arg(long = "path", value_name = "PATH", value_parser = relative_path, value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Add this to both sides, such as an export or a Scenario; may be repeated
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    with: Vec<PathBuf>,
    /// Exit with 1 if any outcome is worse
    #[arg(long)]
    deny_worse: bool,
    /// How to print the differences
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: DiffFormat,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    checks: Checks,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiffFormat {
    /// For people
    Text,
    /// For programs
    Json,
    /// For a pull request
    Markdown,
}

/// Any other path could lead both sides to the same file, and so hide its change.
fn relative_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let stays_within = path.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
    if stays_within { Ok(path) } else { Err("it must lie within BEFORE and AFTER; --with adds a file from elsewhere") }
}

impl DiffArguments {
    fn read_side(&self, side: &PathBuf, missing: Missing) -> Result<Vec<File>, String> {
        if self.paths.is_empty() {
            self.folders.read(std::slice::from_ref(side))
        } else {
            self.folders.read_within(side, &self.paths, missing)
        }
    }
}

pub fn run(arguments: &DiffArguments) -> Result<Output, String> {
    let DiffArguments { before, after, with, folders, checks, .. } = arguments;
    files::check_stdin([before, after].into_iter().chain(with))?;
    let shared = folders.read(with)?;
    let options = checks.options()?;
    let simulate = |own: Vec<File>| Outcomes::of(&[shared.clone(), own].concat(), &options);
    let before = simulate(arguments.read_side(before, Missing::IsEmpty)?);
    let after = simulate(arguments.read_side(after, Missing::Fails)?);
    let comparison = Comparison::new(&before, &after);
    let is_worse = comparison.differences.iter().any(|difference| difference.effect == Effect::Worse);
    let passed = checks.judge(&after.report)? && !(arguments.deny_worse && is_worse);
    let text = match arguments.output {
        DiffFormat::Text => terminal::blocks(&comparison.outline()),
        DiffFormat::Json => output::json(&serde_json::json!({
            "apiVersion": after.report.api_version,
            "summary": comparison.summary,
            "details": comparison.details,
            "differences": comparison.differences,
        }))?,
        DiffFormat::Markdown => comparison.markdown(),
    };
    Ok(Output { text, passed })
}
