use super::Args;
use crate::engine::experts::run;
use crate::engine::trace::Trace;
use crate::io::{Forecasts, write_whole};
use crate::job::{Context, Ended};
use crate::report::experts::RunReport;
use crate::setting::experts::{Loss, Setup};

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    let Args { algorithm, options, .. } = args;
    let (forecaster, loss) = (options.forecaster(*algorithm)?, options.expert_loss(*algorithm));
    let table = Forecasts::open(
        args.table.open(&args.file, context)?,
        &args.table.columns(loss != Loss::Linear),
    )?;
    let mut setup = Setup::new(forecaster, table.experts().len(), loss);
    setup.range = args.table.range.clone();

    let run = run(&setup, &table, context)?;
    if let Some(path) = &args.predictions {
        context.catch_interrupts();
        write_whole(path, |out| table.write_predictions(&run, out, context))?;
    }
    let report = RunReport::new(&table, run)?;
    args.page.write(context, || Ok(report.page(&Trace::of_run(&report.run, &table, context)?)))?;
    context.report(report)
}
