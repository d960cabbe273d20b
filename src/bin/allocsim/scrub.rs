//! `allocsim scrub`

use std::path::PathBuf;

use allocsim::workbench::scrub::{Extent, Scrubbed, scrub};
use allocsim::workbench::share::SCRUBBED;

use crate::files::Folders;
use crate::output::{Output, prose};

#[derive(clap::Args)]
#[command(after_help = "What was left out is listed on standard error. Names, labels and images stay.")]
pub struct Arguments {
    /// YAML or JSON files; a folder is the ones in it, and ‘-’ is standard input
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    folders: Folders,
}

pub fn run(arguments: &Arguments) -> Result<Output, String> {
    let Scrubbed { stored, left_out } = scrub(&arguments.folders.read(&arguments.files)?, None, Extent::Needed);
    if !left_out.is_empty() {
        let rows: String =
            left_out.iter().map(|row| format!("\n  {}: {}", prose(&row.subject), prose(&row.what))).collect();
        eprintln!("Left out, or replaced by a stand-in:{rows}");
    }
    let heading = if stored.scrubbed { format!("# {SCRUBBED}\n") } else { String::new() };
    Ok(Output { text: heading + &stored.to_yaml(), passed: true })
}
