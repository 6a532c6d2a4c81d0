#[derive(clap::Args)]
#[group(id = "linear")]
pub(in crate::cli) struct Options {}
