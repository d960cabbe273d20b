//! `allocsim scrub`

use std::path::PathBuf;

use allocsim::workbench::scrub::{ScrubScope, Scrubbed, scrub_in};
use allocsim::workbench::share::SCRUBBED;

use crate::files::Folders;
use crate::namespace::NamespaceOption;
use crate::output::{Output, prose};

#[derive(clap::Args)]
#[command(after_help = "What was left out is listed on standard error. Names, labels and images stay.")]
pub struct ScrubArguments {
    /// YAML, JSON or CSV files; a folder is the ones in it, and ‘-’ is standard input
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    namespace: NamespaceOption,
}

pub fn run(arguments: &ScrubArguments) -> Result<Output, String> {
    let files = arguments.folders.read(&arguments.files)?;
    let Scrubbed { stored, left_out } = scrub_in(arguments.namespace.name.as_deref(), &files, None, ScrubScope::Needed);
    crate::progress::finish();
    if !left_out.is_empty() {
        let rows: String =
            left_out.iter().map(|row| format!("\n  {}: {}", prose(&row.subject), prose(&row.what))).collect();
        eprintln!("Left out, or replaced by a stand-in:{rows}");
    }
    let heading = if stored.scrubbed { format!("# {SCRUBBED}\n") } else { String::new() };
    Ok(Output { text: heading + &stored.to_yaml(), passed: true })
}
