use super::{Args, linear};
use crate::cli::{Console, Ended, Failure};
use crate::engine::by_shares;
use crate::learner::risk::Selection;
use crate::report::risk::{Chosen, SelectReport};

pub(super) fn execute(args: &Args, console: &Console) -> Ended {
    let (sample, data) = linear::load(args, console)?;
    if sample.setup.algorithm.looks_ahead() {
        return Err(Failure::usage(
            "--select needs an η that is fixed before the data, such as --eta 1/4",
        ));
    }
    let delta = args.options.feedback.delta_or_default();
    let chosen = Selection::with_progress(&sample, &delta, &mut by_shares(console, "selecting"))?;
    let selection = Chosen::new(&sample, data.first_index, delta, &chosen);
    let report = SelectReport { run: linear::report(sample, data, args, console)?, selection };
    args.page.write(console, || Ok(report.page()))?;
    console.report(&report)
}
