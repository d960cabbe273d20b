//! The allocsim command line. It reads files and prints Reports; every rule lives in the library.

mod checks;
mod diff;
mod explain;
mod files;
mod github;
mod namespace;
mod output;
mod progress;
mod report;
mod scrub;
mod terminal;
mod workflow_commands;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use allocsim::workbench::features::scheduling::EXPORT;
use clap::{CommandFactory, Parser};

use output::{Output, prose};
use workflow_commands::without_commands;

/// Reading makes millions of small values on several threads, at which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// See what Agones, KubeBlocks and the Kubernetes scheduler would do with your manifests, and why.
#[derive(Parser)]
#[command(version, after_help = after_help())]
enum Subcommands {
    /// Simulate manifests, and check the expectations of their Scenarios
    Report(report::ReportArguments),
    /// Show how the outcomes differ between two versions of the manifests
    Diff(diff::DiffArguments),
    /// Print manifests with only the fields that allocsim reads, for a bug report
    Scrub(scrub::ScrubArguments),
    /// Explain a finding's code, or all of them
    Explain(explain::ExplainArguments),
    /// Print a completion script for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn after_help() -> String {
    format!(
        "To see what a change does to a running cluster, report on it together with an export:\n  {EXPORT} > cluster.yaml\n  \
        allocsim report cluster.yaml change.yaml\n\n\
        Exit status: 0 no error; 1 an error, or an expectation that fails or is unknown; 2 could not run."
    )
}

fn run(command: Subcommands) -> Result<Output, String> {
    match command {
        Subcommands::Report(arguments) => report::run(&arguments),
        Subcommands::Diff(arguments) => diff::run(&arguments),
        Subcommands::Scrub(arguments) => scrub::run(&arguments),
        Subcommands::Explain(arguments) => explain::run(&arguments),
        Subcommands::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Subcommands::command(), "allocsim", &mut script);
            Ok(Output { text: String::from_utf8_lossy(&script).into_owned(), passed: true })
        }
    }
}

/// Whether the command has passed.
fn run_and_print(command: Subcommands) -> Result<bool, String> {
    let annotates = matches!(&command, Subcommands::Report(arguments) if arguments.annotates());
    progress::start();
    let output = run(command);
    progress::finish();
    let Output { text, passed } = output?;
    let text = if annotates { text } else { without_commands(&text) };
    match anstream::stdout().write_all(text.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(passed),
    }
}

fn main() -> ExitCode {
    let complaint = match Subcommands::try_parse().map(run_and_print) {
        Ok(Ok(passed)) => return ExitCode::from(u8::from(!passed)),
        Ok(Err(reason)) => format!("allocsim: {}\n", prose(&reason)),
        // It quotes the argument at fault, which may be a file's name.
        Err(usage) if usage.use_stderr() => usage.render().ansi().to_string(),
        Err(help) => help.exit(),
    };
    anstream::eprint!("{}", without_commands(&complaint));
    ExitCode::from(2)
}
