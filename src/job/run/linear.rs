use std::io::{self, Write};

use super::Args;
use super::registered::typed_bound;
use crate::engine::linear::assess;
use crate::engine::run::{Chosen, Judged};
use crate::engine::{Check, Progress};
use crate::io::{Dataset, Source, write_whole};
use crate::job::options::Name;
use crate::job::{Context, Ended, Failure, Plays};
use crate::learner::linear::{MistakeDriven, Run};
use crate::report::linear::RunReport;
use crate::setting::linear::{Comparator, Sequence};
use crate::setting::{Setup, Value, Values};

/// The setup and examples that the arguments name, and what else is known of the file.
pub(super) fn load(
    name: Name,
    args: &Args,
    context: &Context,
) -> Result<(Sequence, Dataset), Failure> {
    let options = &args.options;
    let source = args.table.open(args.file(), context)?;
    let columns = args.table.columns(true);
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

/// The mistake bounds of a classifier of the slides that is compared with others, as it has them
/// alone. A rate that needs hindsight is replaced by its value, so that the setup can be played.
pub(super) fn mistake_bounds(
    setup: &mut Setup,
    data: &Dataset,
    args: &Args,
    context: &Context,
) -> Result<Vec<Judged>, Failure> {
    let Some(typed) = MistakeDriven::typed(setup) else { return Ok(Vec::new()) };
    let options = &args.options.linear;
    let mut typed = typed.map_err(Failure::usage)?;
    typed.passes = options.passes.unwrap_or(1);
    let mut case = Sequence::new(typed.clone(), data.examples.clone());
    if let Some(path) = &options.comparator {
        case.comparator = Some(data.comparator(&Source::open(path)?, &typed)?);
    }
    let is_searched = case.comparator.is_none();
    let assessment = context.busy("playing, and seeking a comparator", || assess(case))?;
    if let Some(eta) = assessment.tuning.formula_in_advance()
        && typed.algorithm.looks_ahead()
    {
        setup.parameters.insert("eta".to_owned(), eta.as_str().into());
        context.note("the η of winnow was tuned with hindsight; --eta fixes one".to_owned());
    }
    let mut checks = Vec::new();
    for bound in assessment.bounds {
        let mut chosen = Values::new();
        if let Some(Comparator::Weights(u)) = &bound.comparator {
            chosen.insert("u".to_owned(), Value::List(typed.lifted(u).to_dense(typed.dimension())));
        }
        let names = Vec::from_iter(chosen.keys().cloned());
        let origin = (is_searched && !names.is_empty())
            .then(|| Chosen::Searched { names, rounds: assessment.run.rounds() });
        let check = Check::new(bound.statement.id, bound.outcome);
        checks.push(Judged {
            check,
            chosen,
            origin,
            is_required: false,
            one_path: false,
            runs: None,
            promise: None,
        });
    }
    Ok(checks)
}

/// Each prediction is −1, 1, or 0 on a tie that counts as a mistake. It is exact.
fn write_predictions(run: &Run, out: &mut dyn Write, context: &Context) -> io::Result<()> {
    writeln!(out, "round,prediction,lo,hi")?;
    run.predictions().zip(1u64..).try_for_each(|(prediction, round)| {
        let sign = prediction.map_or(0, |label| label as i8);
        if context.is_cancelled() {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            writeln!(out, "{round},{sign},{sign},{sign}")
        }
    })
}
