//! `run` of one learner whose bound is judged on a contest.

use std::io::Write;

use super::Args;
use super::contest::{contest_of, judge, parameters};
use super::registered::typed_bound;
use crate::claim::Verdict;
use crate::claim::matrix::Contestant;
use crate::engine::Progress;
use crate::engine::matrix::{Playthrough, promised};
use crate::engine::trace::{Curve, Measure, Shares, Trace};
use crate::io::matrix::LossTable;
use crate::io::{Forecasts, predictions_header, write_whole};
use crate::job::{Context, Ended, Failure, Plays};
use crate::num::Number;
use crate::report::matrix::FeedbackReport;
use crate::setting::experts::Loss;
use crate::setting::matrix::Contest;

/// Scripts pass these flags to every learner here, so one that is of no use gets only a note.
const TUNING: [&str; 3] = ["eta", "gamma", "delta"];
/// The flags that no learner here takes.
const OF_OTHER_SETTINGS: [&str; 12] = [
    "p",
    "gradient",
    "sleeping",
    "domain",
    "kernel",
    "tie",
    "intercept",
    "passes",
    "signed",
    "positive",
    "comparator",
    "select",
];
/// Rounds between two looks at the progress bar and Ctrl-C.
const STRIDE: usize = 4_096;

pub(super) fn execute(learner: &Contestant, args: &Args, context: &Context) -> Ended {
    let name = learner.name();
    refuse_foreign_flags(learner, args, context)?;
    let table = open(name, args, context)?;
    let mut notes = table.losses.notes().to_vec();
    let values = args.options.values()?;
    let unused =
        TUNING.iter().filter(|flag| values.contains_key(**flag) && !learner.declares(flag));
    notes.extend(unused.map(|flag| format!("{name} makes no use of --{flag}")));
    let parameters = parameters(learner, args, table.rounds)?;
    let bound = typed_bound(name, args, context)?;
    let contest = contest_of(&table, parameters.clone(), args)?;

    let mut playthrough = Playthrough::new(learner, &contest, args.seed)?;
    let course =
        args.page.is_wanted(context).then(|| trace(learner, &contest, &table, args.seed, context));
    let mut course = course.transpose()?;
    let (check, runs) = judge(learner, contest, &table, args, context);
    if check.verdict == Verdict::NotApplicable
        && let Some(course) = &mut course
    {
        course.bounds.clear();
    }
    match &args.predictions {
        Some(path) => write_whole(path, |out| play(&mut playthrough, &table, Some(out), context))?,
        None => play(&mut playthrough, &table, None, context)?,
    }
    let realised = playthrough.finish();
    let actions = table.losses.experts();
    let report = FeedbackReport {
        file: table.losses.name().to_owned(),
        algorithm: name.to_owned(),
        parameters,
        seed: args.seed,
        rounds: table.rounds,
        actions: actions.to_vec(),
        columns: table.losses.columns.clone(),
        best_action: actions[realised.best_action].clone(),
        realised,
        runs,
        checks: [check].into_iter().chain(bound).collect(),
        notes,
    };
    if let Some(course) = course {
        args.page.write(context, || Ok(report.page(&course)))?;
    }
    context.report(report)
}

/// The course of the run that this seed gives.
fn trace(
    learner: &Contestant,
    contest: &Contest,
    table: &LossTable,
    seed: u64,
    context: &Context,
) -> Result<Trace, Failure> {
    let (regret, weights) = Shares::of_heaviest(contest.actions(), table.rounds, |shares| {
        let mut playthrough = Playthrough::new(learner, contest, seed)?;
        let mut regret = Curve::new(0, table.rounds);
        regret.push(0, 0.0);
        each_round("plotting", table, context, |round, losses, signals| {
            shares.push(round, playthrough.distribution());
            playthrough.play(losses, signals)?;
            regret.push(round, playthrough.regret());
            Ok(())
        })
        .map(|()| regret)
    })?;
    let reference = Some(regret);
    let bounds = Vec::from_iter(promised(learner, contest));
    Ok(Trace { reference, bounds, weights: Some(weights), ..Trace::empty(Measure::Regret) })
}

/// Hands over each round's number, losses and signals, under a progress bar.
fn each_round(
    stage: &str,
    table: &LossTable,
    context: &Context,
    mut visit: impl FnMut(usize, &[Number], &[Number]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut round = 0;
    context.begin(stage, table.rounds as u64);
    table.each_round(|losses, signals| {
        round += 1;
        if round % STRIDE == 0 {
            context.advance(STRIDE as u64);
            if context.is_cancelled() {
                return Err(Failure::usage("interrupted"));
            }
        }
        visit(round, losses, signals)
    })
}

fn open(name: &str, args: &Args, context: &Context) -> Result<LossTable, Failure> {
    if args.options.loss.is_some_and(|loss| loss != Loss::Linear) {
        return Err(Failure::usage(format!(
            "{name} reads a loss for each action, as --loss linear does"
        )));
    }
    let columns = args.table.columns(false);
    let signals = args
        .simulation
        .signals
        .as_deref()
        .map(|path| args.table.format.open(path, context))
        .transpose()?;
    let signals = signals.map(|source| Forecasts::open(source, &columns)).transpose()?;
    Ok(LossTable::new(
        Forecasts::open(args.table.open(args.file(), context)?, &columns)?,
        signals,
        args.table.range.clone(),
    )?)
}

/// Refuses the flags and the parameters that mean nothing to the learner.
fn refuse_foreign_flags(
    learner: &Contestant,
    args: &Args,
    context: &Context,
) -> Result<(), Failure> {
    let name = learner.name();
    let takes = |flag: &str| match flag {
        "signals" => learner.reads_signals,
        "beta" | "budget" => learner.declares(flag),
        _ => !OF_OTHER_SETTINGS.contains(&flag),
    };
    if let Some(flag) = context.given().find(|flag| !takes(flag)) {
        return Err(Failure::usage(format!("{name} has no option --{flag}")));
    }
    for key in args.options.values()?.keys() {
        // The comparator of a typed bound is no parameter.
        let is_chosen = key == "u" && args.bound.is_some();
        if !(learner.declares(key) || TUNING.contains(&key.as_str()) || is_chosen) {
            return Err(Failure::usage(format!(
                "{name} has no parameter {key:.60} that this command can set"
            )));
        }
    }
    Ok(())
}

/// A round's prediction is the action drawn, from 0 as on the wire.
fn play(
    playthrough: &mut Playthrough,
    table: &LossTable,
    out: Option<&mut dyn Write>,
    context: &Context,
) -> Result<(), Failure> {
    let failed =
        |cause: csv::Error| Failure::usage(format!("cannot write the predictions: {cause}"));
    let mut out = out.map(csv::Writer::from_writer);
    if let Some(out) = &mut out {
        context.catch_interrupts();
        out.write_record(predictions_header(table.losses.experts())).map_err(failed)?;
    }
    let mut plays = context.wants_plays().then(Plays::default);
    each_round("playing", table, context, |round, losses, signals| {
        let weights =
            (out.is_some() || plays.is_some()).then(|| playthrough.distribution().to_vec());
        let action = playthrough.play(losses, signals)?;
        if let Some(plays) = &mut plays {
            plays.predictions.push(action as f64);
            plays.weights.extend(weights.clone());
        }
        let row = (round, action, action, action, weights);
        out.iter_mut().try_for_each(|out| out.serialize(&row)).map_err(failed)
    })?;
    if let Some(plays) = plays {
        context.keep_plays(plays);
    }
    out.iter_mut().try_for_each(|out| out.flush()).map_err(|cause| failed(cause.into()))
}
