use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;

use super::{Console, Ended, Failure};
use crate::claim::{Scope, Verdict, Witness};
use crate::engine::Check;
use crate::engine::hunt::{CONJECTURE, replay_conjecture};
use crate::io::{InputError, Source};
use crate::limits::WITNESS_BYTES;
use crate::num::Number;
use crate::report::replay::Replay;
use crate::theorems;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The stored case, or - for standard input
    witness: PathBuf,
    /// Multiply the bound by this factor
    #[arg(long, value_name = "Q")]
    scale: Option<Number>,
    /// The subject to play against, for a witness that `conform` wrote
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub(super) fn execute(args: &Args, console: &Console) -> Ended {
    let source = Source::open(&args.witness)?;
    let json = read_json(&source)?;
    if !args.command.is_empty() {
        return Err(Failure::usage("this witness is about a claim, so it takes no command"));
    }
    let scope = args.scale.clone().map_or(Scope::default(), Scope::scaled);
    console.report(&judge(&json, &scope).map_err(|cause| source.error(cause))?)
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
