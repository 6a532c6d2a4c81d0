//! The file of a `run` as a contest, on which the bound of a randomised learner is judged.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use super::Args;
use crate::claim::Case;
use crate::claim::matrix::Contestant;
use crate::engine::Check;
use crate::engine::matrix::check_on_sequence;
use crate::engine::run::Judged;
use crate::io::RoundFile;
use crate::io::matrix::LossTable;
use crate::job::options::feedback::probability;
use crate::job::{Context, Failure};
use crate::learner::Learner;
use crate::num::Number;
use crate::setting::Values;
use crate::setting::matrix::{Contest, Method, Parameters};
use crate::theorems;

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

/// The contestant that a learner is. A user's own learner of the same name is none.
pub(super) fn contestant(learner: &Learner) -> Option<&'static Contestant> {
    let contestant = theorems::games::contestant(learner.name())?;
    let built_in = &theorems::learner(learner.name()).ok()?.learner;
    std::ptr::eq(built_in.declaration(), learner.declaration()).then_some(contestant)
}

/// The check that a learner has on a contest when it runs alone, for a run beside others.
///
/// What `run` refuses of the learner alone is here a missed hypothesis, as the others may take it.
pub(super) fn check_beside_others(
    learner: &Learner,
    file: &RoundFile,
    args: &Args,
    context: &Context,
) -> Result<Option<Judged>, Failure> {
    let (Some(learner), RoundFile::Table(losses)) = (contestant(learner), file) else {
        return Ok(None);
    };
    let missed = |reason: &str| Check::not_applicable(learner.name(), reason);
    let check = if file.size() < 2 {
        missed("it needs two actions or more")
    } else {
        let table = LossTable::new(losses.clone(), None, args.table.range.clone())?;
        // The run has read the file already, so a loss out of range is the one flaw that is left.
        let in_range = table.each_round(|_, _| Ok::<_, Failure>(()));
        match in_range.and_then(|()| parameters(learner, args, table.rounds)) {
            Ok(parameters) => {
                let contest = contest_of(&table, parameters, args)?;
                judge(learner, contest, &table, args, context).0
            }
            Err(refusal) => missed(&refusal.to_string()),
        }
    };
    Ok(Some(Judged {
        check,
        chosen: Values::new(),
        origin: None,
        one_path: false,
        is_required: false,
    }))
}

/// What the flags give of the parameters that the learner declares.
pub(super) fn parameters(
    learner: &Contestant,
    args: &Args,
    rounds: usize,
) -> Result<Parameters, Failure> {
    let mut parameters = Parameters {
        eta: given(learner, "eta", args)?,
        gamma: given(learner, "gamma", args)?,
        beta: given(learner, "beta", args)?,
        ..Parameters::default()
    };
    if parameters.beta.as_ref().is_some_and(|beta| *beta < Number::ZERO) {
        return Err(Failure::usage("β must be 0 or more"));
    }
    let flags = &args.options.feedback;
    if learner.declares("delta") {
        parameters.delta = Some(match given::<String>(learner, "delta", args)? {
            Some(text) => {
                probability(&text).map_err(|cause| Failure::usage(format!("delta: {cause}")))?
            }
            None => flags.delta_or_default(),
        });
    }
    if learner.declares("budget") {
        let set = given(learner, "budget", args)?;
        if set.is_some() && flags.budget.is_some() {
            return Err(Failure::usage("budget is set twice"));
        }
        parameters.budgets = vec![set.or(flags.budget).unwrap_or(rounds.div_ceil(10))];
    }
    Ok(parameters)
}

/// The value of a parameter, unless it is left at its default, for which `tuned` stands too.
fn given<V: FromStr<Err: Display>>(
    learner: &Contestant,
    name: &str,
    args: &Args,
) -> Result<Option<V>, Failure> {
    let text = args.options.value::<String>(name)?;
    let is_tuned = text.is_some_and(|text| text.trim().eq_ignore_ascii_case("tuned"));
    if is_tuned || !learner.declares(name) { Ok(None) } else { args.options.value(name) }
}

/// The rounds of the table as a contest.
///
/// # Errors
/// If the table is flawed, or `--runs` is past the limit.
pub(super) fn contest_of(
    table: &LossTable,
    parameters: Parameters,
    args: &Args,
) -> Result<Contest, Failure> {
    let contest = Contest { parameters, ..table.contest()? };
    if let Some(runs) = args.simulation.runs.filter(|_| table.fits_in_memory()) {
        let asked = Contest { method: Method::Simulation { seed: 0, runs }, ..contest.clone() };
        asked.validate().map_err(|limit| Failure::usage(format!("--runs {runs}: {limit}")))?;
    }
    Ok(contest)
}

/// The check of the learner's bound, and the number of runs behind it if it was simulated.
pub(super) fn judge(
    learner: &Contestant,
    contest: Contest,
    table: &LossTable,
    args: &Args,
    context: &Context,
) -> (Check, Option<usize>) {
    context.busy("judging the bound", || {
        check_on_sequence(learner, contest, table.fits_in_memory(), args.seed, args.simulation.runs)
    })
}
