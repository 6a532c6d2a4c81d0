use super::{Args, linear};
use crate::engine::by_shares;
use crate::job::options::Name;
use crate::job::{Context, Ended, Failure};
use crate::learner::risk::Selection;
use crate::report::risk::{Chosen, SelectReport};

pub(super) fn execute(name: Name, args: &Args, context: &Context) -> Ended {
    let (sample, data) = linear::load(name, args, context)?;
    if sample.setup.algorithm.looks_ahead() {
        return Err(Failure::usage(
            "--select needs an η that is fixed before the data, such as --eta 1/4",
        ));
    }
    let delta = args.options.feedback.delta_or_default();
    let chosen = Selection::with_progress(&sample, &delta, &mut by_shares(context, "selecting"))?;
    let selection = Chosen::new(&sample, data.first_index, delta, &chosen);
    let report = SelectReport { run: linear::report(sample, data, args, context)?, selection };
    args.page.write(context, || Ok(report.page()))?;
    context.report(report)
}
