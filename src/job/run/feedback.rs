use std::io::Write;
use std::path::PathBuf;

use super::Args;
use super::registered::typed_bound;
use crate::claim::games::Theorem;
use crate::claim::{Case, Verdict};
use crate::engine::Progress;
use crate::engine::games::{Playthrough, check_on_sequence, promised};
use crate::engine::trace::{Curve, Measure, Shares, Trace};
use crate::io::games::LossTable;
use crate::io::{Forecasts, predictions_header, write_whole};
use crate::job::options::Name;
use crate::job::options::feedback::probability;
use crate::job::{Context, Ended, Failure, Plays};
use crate::num::{Expr, Number};
use crate::report::games::FeedbackReport;
use crate::setting::experts::Loss;
use crate::setting::games::{Contest, Method, Parameters};
use crate::theorems::games::{
    Exp3Auer, Exp3P, Exp3Regret, LabelEfficientRegret, PartialMonitoring,
};

/// Rounds between two looks at the progress bar and Ctrl-C.
const STRIDE: usize = 4_096;

#[derive(clap::Args)]
#[group(id = "simulation")]
pub(super) struct Options {
    /// Simulated runs behind the verdict on a randomised learner [default: as many as it needs]
    #[arg(long, value_name = "K")]
    runs: Option<usize>,
    /// For partial-monitoring, what each action is shown in each round [default: its own loss]
    #[arg(long, value_name = "FILE")]
    pub(super) signals: Option<PathBuf>,
}

pub(super) fn execute(name: Name, args: &Args, context: &Context) -> Ended {
    match name {
        Name::Exp3 => run((name, Exp3Regret), &["eta"], args, context),
        Name::Exp3Auer => run((name, Exp3Auer), &["gamma"], args, context),
        Name::Exp3P => run((name, Exp3P), &["eta", "gamma", "delta"], args, context),
        Name::LabelEfficient => {
            run((name, LabelEfficientRegret), &["budget", "delta"], args, context)
        }
        Name::PartialMonitoring => {
            run((name, PartialMonitoring), &["eta", "gamma", "delta"], args, context)
        }
        other => Err(Failure::usage(format!("{other} sees every loss"))),
    }
}

fn run(
    (name, theorem): (Name, impl Theorem),
    flags: &[&str],
    args: &Args,
    context: &Context,
) -> Ended {
    let table = open(name, args, context)?;
    let mut notes = table.losses.notes().to_vec();
    let parameters = parameters((name, flags), args, table.rounds, &mut notes)?;
    let bound = typed_bound(&name.to_string(), args, context)?;
    let contest = Contest { parameters: parameters.clone(), ..table.contest()? };
    if let Some(runs) = args.simulation.runs.filter(|_| table.fits_in_memory()) {
        let asked = Contest { method: Method::Simulation { seed: 0, runs }, ..contest.clone() };
        asked.validate().map_err(|limit| Failure::usage(format!("--runs {runs}: {limit}")))?;
    }

    let mut playthrough = Playthrough::new(&theorem, &contest, args.seed)?;
    let course =
        args.page.is_wanted(context).then(|| trace(&theorem, &contest, &table, args.seed, context));
    let mut course = course.transpose()?;
    let (check, runs) = context.busy("judging the bound", || {
        check_on_sequence(theorem, contest, table.fits_in_memory(), args.seed, args.simulation.runs)
    });
    if check.verdict == Verdict::NotApplicable {
        course.iter_mut().for_each(|course| course.bounds.clear());
    }
    match &args.predictions {
        Some(path) => write_whole(path, |out| play(&mut playthrough, &table, Some(out), context))?,
        None => play(&mut playthrough, &table, None, context)?,
    }
    let (realised, actions) = (playthrough.finish(), table.losses.experts());
    let report = FeedbackReport {
        file: table.losses.name().to_owned(),
        algorithm: name.to_string(),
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
    theorem: &impl Theorem,
    contest: &Contest,
    table: &LossTable,
    seed: u64,
    context: &Context,
) -> Result<Trace, Failure> {
    let (regret, weights) = Shares::of_heaviest(contest.actions(), table.rounds, |shares| {
        let mut playthrough = Playthrough::new(theorem, contest, seed)?;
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
    let (reference, bounds) = (Some(regret), Vec::from_iter(promised(theorem, contest)));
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

fn open(name: Name, args: &Args, context: &Context) -> Result<LossTable, Failure> {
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

/// The values of the `flags` that the algorithm knows, with a note on each other one that is given.
fn parameters(
    (name, flags): (Name, &[&str]),
    args: &Args,
    rounds: usize,
    notes: &mut Vec<String>,
) -> Result<Parameters, Failure> {
    let (options, budget) = (&args.options, args.options.feedback.budget);
    let (eta, gamma, delta) = (
        options.value::<String>("eta")?,
        options.value("gamma")?,
        options.value::<String>("delta")?,
    );
    let mut takes = |flag: &str, is_given: bool| {
        let is_known = flags.contains(&flag);
        notes.extend((is_given && !is_known).then(|| format!("{name} makes no use of --{flag}")));
        is_known
    };
    let mut parameters = Parameters::default();
    if takes("eta", eta.is_some()) {
        let formula = eta.filter(|eta| !eta.trim().eq_ignore_ascii_case("tuned"));
        parameters.eta =
            formula.map(|eta| eta.parse::<Expr>()).transpose().map_err(Failure::usage)?;
    }
    if takes("gamma", gamma.is_some()) {
        parameters.gamma = gamma;
    }
    if takes("delta", delta.is_some()) {
        let delta = delta.as_deref().map(probability).transpose();
        let delta = delta.map_err(|cause| Failure::usage(format!("delta: {cause}")))?;
        parameters.delta = delta.or(Some(options.feedback.delta_or_default()));
    }
    if takes("budget", budget.is_some()) {
        parameters.budgets = vec![budget.unwrap_or(rounds.div_ceil(10))];
    }
    Ok(parameters)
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
    plays.into_iter().for_each(|plays| context.keep_plays(plays));
    out.iter_mut().try_for_each(|out| out.flush()).map_err(|cause| failed(cause.into()))
}
