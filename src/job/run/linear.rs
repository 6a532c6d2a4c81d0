use std::io::{self, Write};

use super::Args;
use super::registered::typed_bound;
use crate::engine::Progress;
use crate::engine::linear::assess;
use crate::io::{Dataset, write_whole};
use crate::job::options::Name;
use crate::job::{Context, Ended, Failure, Plays};
use crate::learner::linear::Run;
use crate::report::linear::RunReport;
use crate::setting::linear::Sequence;

/// The setup and examples that the arguments name, and what else is known of the file.
pub(super) fn load(
    name: Name,
    args: &Args,
    context: &Context,
) -> Result<(Sequence, Dataset), Failure> {
    let (options, source, columns) =
        (&args.options, args.table.open(args.file(), context)?, args.table.columns(true));
    context.busy("reading", || options.labelled(name, source, &columns))
}

pub(super) fn execute(name: Name, args: &Args, context: &Context) -> Ended {
    let (case, data) = load(name, args, context)?;
    let report = report(case, data, args, context)?;
    args.page.write(context, || Ok(report.page()))?;
    context.report(report)
}

/// Runs the classifier, judges its bounds, and writes its predictions if they are wanted.
pub(super) fn report(
    case: Sequence,
    data: Dataset,
    args: &Args,
    context: &Context,
) -> Result<RunReport, Failure> {
    let bound = typed_bound(case.setup.algorithm.name(), args, context)?;
    let assessment = context.busy("playing, and seeking a comparator", || assess(case))?;
    if let Some(path) = &args.predictions {
        context.catch_interrupts();
        let failed = |cause| Failure::usage(format!("cannot write the predictions: {cause}"));
        write_whole(path, |out| write_predictions(&assessment.run, out, context).map_err(failed))?;
    }
    if context.wants_plays() {
        let predictions =
            assessment.run.predictions().map(|label| f64::from(label.map_or(0, |it| it as i8)));
        context.keep_plays(Plays { predictions: predictions.collect(), weights: Vec::new() });
    }
    let mut report = RunReport::new(data, assessment);
    report.checks.extend(bound);
    Ok(report)
}

/// Each prediction is −1, 1, or 0 on a tie that counts as a mistake. It is exact.
fn write_predictions(run: &Run, out: &mut dyn Write, context: &Context) -> io::Result<()> {
    writeln!(out, "round,prediction,lo,hi")?;
    run.predictions().zip(1u64..).try_for_each(|(prediction, round)| {
        let sign = prediction.map_or(0, |label| label as i8);
        match context.is_cancelled() {
            true => Err(io::ErrorKind::Interrupted.into()),
            false => writeln!(out, "{round},{sign},{sign},{sign}"),
        }
    })
}
