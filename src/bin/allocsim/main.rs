//! The allocsim command line. It reads files and prints Reports; every rule lives in the library.

mod checks;
mod diff;
mod explain;
mod files;
mod github;
mod output;
mod report;
mod terminal;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use output::{Output, prose};

/// See what Agones, KubeBlocks and the Kubernetes scheduler would do with your manifests, and why.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 no error; 1 an error or a failed expectation; 2 could not run.")]
enum Command {
    /// Simulate manifests, and check the expectations of their Scenarios
    Report(report::Arguments),
    /// Show how the outcomes differ between two versions of the manifests
    Diff(diff::Arguments),
    /// Explain a finding's code, or all of them
    Explain(explain::Arguments),
    /// Print a completion script for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn run(command: Command) -> Result<Output, String> {
    match command {
        Command::Report(arguments) => report::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "allocsim", &mut script);
            Ok(Output { text: String::from_utf8_lossy(&script).into_owned(), passed: true })
        }
    }
}

fn main() -> ExitCode {
    let printed = run(Command::parse()).and_then(|output| match anstream::stdout().write_all(output.text.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(output.passed),
    });
    match printed {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(reason) => {
            eprintln!("allocsim: {}", prose(&reason));
            ExitCode::from(2)
        }
    }
}
