use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;

use super::conform::{self, Judging, Patience};
use super::outputs::vet;
use super::{Context, Ended, Failure};
use crate::claim::{Scope, Verdict, Witness};
use crate::engine::Check;
use crate::engine::hunt::{CONJECTURE, replay_conjecture};
use crate::io::{InputError, Source};
use crate::limits::WITNESS_BYTES;
use crate::num::Number;
use crate::oracle::{CLAIM, Case};
use crate::report::replay::Replay;
use crate::theorems;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The stored case, or - for standard input
    witness: PathBuf,
    /// Multiply the bound by this factor
    #[arg(long, value_name = "Q")]
    scale: Option<Number>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    patience: Patience,
    /// The subject to play against, for a witness that `conform` wrote
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    let inputs = [vec![args.witness.clone()], conform::words(&args.command)].concat();
    vet(&[&args.judging.junit], &inputs)?;
    let source = Source::open(&args.witness)?;
    let json = read_json(&source)?;
    if Witness::claim_in(&json).is_ok_and(|claim| claim == CLAIM) {
        if args.scale.is_some() {
            return Err(Failure::usage("this witness is about a subject, so it takes no --scale"));
        }
        let case = Case::from_witness(&json).map_err(|cause| source.error(cause))?;
        return conform::replay(&case, &args.command, (&args.judging, &args.patience), context);
    }
    if !args.command.is_empty() || args.judging.junit.is_some() || args.judging.tolerance.is_some()
    {
        let cause = "this witness is about a claim, so it takes no command, --junit or --tolerance";
        return Err(Failure::usage(cause));
    }
    let scope = args.scale.clone().map_or(Scope::default(), Scope::scaled);
    context.report(judge(&json, &scope).map_err(|cause| source.error(cause))?)
}

fn judge(json: &str, scope: &Scope) -> Result<Replay, String> {
    if Witness::claim_in(json)? == CONJECTURE {
        return Ok(Replay::new(replay_conjecture(json, scope)?, Verdict::Holds));
    }
    let trial = theorems::read_witness(json)?;
    let statement = trial.statement();
    Ok(Replay::new(Check::new(statement.id, trial.decide(scope)), statement.expected()))
}

/// The text of a witness or a report.
pub(super) fn read_json(source: &Source) -> Result<String, InputError> {
    let mut text = String::new();
    let read = source.reader().take(WITNESS_BYTES + 1).read_to_string(&mut text);
    match read.map_err(|cause| source.error(cause))? as u64 > WITNESS_BYTES {
        true => Err(source.error(format!("is past the limit of {} MiB", WITNESS_BYTES >> 20))),
        false => Ok(text),
    }
}
