//! `-n`, which `report`, `diff` and `scrub` share.

use allocsim::workbench::check_namespace;

#[derive(clap::Args)]
pub struct NamespaceOption {
    /// Put the manifests that name no namespace into this one
    #[arg(short = 'n', long = "namespace", value_name = "NAMESPACE", value_parser = parse)]
    pub name: Option<String>,
}

fn parse(text: &str) -> Result<String, String> {
    check_namespace(text).map(|()| text.to_owned())
}
