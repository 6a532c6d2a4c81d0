use std::path::PathBuf;

use super::outputs::PageFile;
use super::replay::read_json;
use super::{Context, Ended, Failure};
use crate::io::Source;
use crate::report::merge::{merge, read_report};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  seq 8 | parallel 'regretcheck verify --cases 5000 --shard {}/8 --json > part{}.json'
  regretcheck merge part*.json")]
pub(super) struct Args {
    /// The JSON reports of every shard of one `verify`
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    page: PageFile,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    context.vet(&[&args.page.report], &args.reports)?;
    let read = |path: &PathBuf| {
        let source = Source::open(path)?;
        let report = read_report(&read_json(&source)?).map_err(|cause| source.error(cause))?;
        Ok((source.name().to_owned(), report))
    };
    let parts = args.reports.iter().map(read).collect::<Result<_, Failure>>()?;
    let mut report = merge(parts).map_err(Failure::usage)?;
    report.groups = context.catalogue.groups();
    args.page.write(context, || Ok(report.page()))?;
    context.report(report)
}
