mod experts;
mod feedback;
mod linear;
mod select;

use std::path::PathBuf;

use super::options::{Family, Name, Options, TableOptions, refuse_flags_foreign_to};
use super::outputs::{PageFile, vet};
use super::{Context, Ended, Failure};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretcheck run hedge forecasts.csv --predictions out.csv --report out.html
  regretcheck run hedge polls.csv --outcome result --range 0:100 --eta anytime
  regretcheck run perceptron data.libsvm --intercept
  regretcheck run exp3 losses.csv --seed 1")]
pub(super) struct Args {
    /// The learner
    #[arg(ignore_case = true)]
    algorithm: Name,
    /// A CSV or LIBSVM file with a row for each round, or - for standard input
    file: PathBuf,
    /// Write the columns round,prediction,lo,hi to this file
    #[arg(long, value_name = "OUT.csv")]
    predictions: Option<PathBuf>,
    #[command(flatten)]
    page: PageFile,
    /// Choose one of a classifier's hypotheses and bound its risk, assuming i.i.d. rows
    #[arg(long)]
    select: bool,
    /// The seed of a randomised learner
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    simulation: feedback::Options,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    table: TableOptions,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    refuse_flags_foreign_to(args.algorithm, context)?;
    let others = [&args.options.linear.comparator, &args.simulation.signals].into_iter().flatten();
    let inputs: Vec<PathBuf> = others.chain([&args.file]).cloned().collect();
    vet(&[&args.predictions, &args.page.report], &inputs)?;
    match args.algorithm.family() {
        Family::Experts => experts::execute(args, context),
        Family::Linear if args.select => select::execute(args, context),
        Family::Linear if args.options.feedback.delta.is_some() => {
            Err(Failure::usage("a classifier takes --delta only with --select"))
        }
        Family::Linear => linear::execute(args, context),
        Family::Feedback => feedback::execute(args, context),
    }
}
