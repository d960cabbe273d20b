//! `allocsim report`

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use allocsim::workbench::document;
use allocsim::workbench::features::timeline::plan;

use crate::checks::Checks;
use crate::files::Folders;
use crate::output::{self, Output};
use crate::{github, terminal};

const NO_PLAN: &str =
    "there is no plan to print; give the Scenario a `timeline.target`, or run without -o csv to see why";

#[derive(clap::Args)]
pub struct ReportArguments {
    /// YAML, JSON or CSV files; a folder is the ones in it, and ‘-’ is standard input
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// How to print the Report
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: ReportFormat,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    checks: Checks,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ReportFormat {
    /// For people
    Text,
    /// The whole Report
    Json,
    /// For a pull request
    Markdown,
    /// The launch plan alone, for a spreadsheet
    Csv,
    /// Inline annotations in GitHub Actions
    Github,
}

impl ReportArguments {
    /// Whether each line of the output is a workflow command of allocsim's own.
    pub fn annotates(&self) -> bool {
        matches!(self.output, ReportFormat::Github)
    }
}

pub fn run(arguments: &ReportArguments) -> Result<Output, String> {
    // Freeing a large export's objects one by one would only delay the exit.
    let files = ManuallyDrop::new(arguments.folders.read(&arguments.files)?);
    let report = allocsim::simulate(&files, &arguments.checks.options()?);
    let passed = arguments.checks.judge(&report)?;
    let text = match arguments.output {
        ReportFormat::Text => terminal::report(&report, &files),
        ReportFormat::Json => output::json(&report)?,
        ReportFormat::Markdown => document::markdown(&report),
        ReportFormat::Csv => plan::to_csv(report.plans.first().ok_or(NO_PLAN)?),
        ReportFormat::Github => report.diagnostics.iter().map(github::annotation).collect(),
    };
    Ok(Output { text, passed })
}
