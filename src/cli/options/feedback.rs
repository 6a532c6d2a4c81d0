#[derive(clap::Args)]
#[group(id = "feedback")]
pub(in crate::cli) struct Options {}
