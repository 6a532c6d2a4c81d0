use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::conform::{self, Judging, Patience};
use super::options::assignment;
use super::outputs::PageFile;
use super::{Context, Ended, Failure};
use crate::claim::{Scope, Verdict, Witness};
use crate::engine::Check;
use crate::engine::hunt::{CONJECTURE, replay_conjecture};
use crate::engine::prove::check_certificate;
use crate::engine::trace::Trace;
use crate::io::{InputError, Source};
use crate::limits::{SIZE, WITNESS_BYTES};
use crate::num::Number;
use crate::oracle::Case;
use crate::proof::Certificate;
use crate::report::prove::ProofReport;
use crate::report::replay::Replay;
use crate::setting::Value;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The stored case or certificate, or - for standard input
    witness: PathBuf,
    /// Multiply the bound by this factor
    #[arg(long, value_name = "Q")]
    scale: Option<Number>,
    /// Give a parameter, or a value that was chosen once, another value than the stored one
    #[arg(long, value_name = "NAME=EXPR", value_parser = assignment)]
    set: Vec<(String, Value)>,
    #[command(flatten)]
    page: PageFile,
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
    context.vet(&[&args.judging.junit, &args.page.report], &inputs)?;
    let source = Source::open(&args.witness)?;
    let json = read_json(&source)?;
    if Case::is_in(&json) {
        if args.scale.is_some() {
            return Err(Failure::usage("this witness is about a subject, so it takes no --scale"));
        }
        context.no_effect(&["set", "report"], "this witness is about a subject");
        let case = Case::read(&json, &context.job.learners, context.catalogue);
        let case = case.map_err(|cause| source.error(cause))?;
        return conform::replay(&case, &args.command, (&args.judging, &args.patience), context);
    }
    if !args.command.is_empty() || args.judging.junit.is_some() || args.judging.tolerance.is_some()
    {
        let cause = "this witness is about a claim, so it takes no command, --junit or --tolerance";
        return Err(Failure::usage(cause));
    }
    context.no_effect(&["timeout"], "this witness is about a claim, and no program is started");
    if Certificate::is_in(&json) {
        context.no_effect(&["scale", "set"], "a certificate is checked as it is stated");
        let check = || check_certificate(&json, context.catalogue);
        let checks = context.busy("checking the certificate", check);
        let report = ProofReport::of_certificate(checks.map_err(|cause| source.error(cause))?);
        args.page.write(context, || Ok(report.page()))?;
        return context.report(report);
    }
    let scope = args.scale.clone().map_or(Scope::default(), Scope::scaled);
    let json = with_values(json, &args.set).map_err(|cause| source.error(cause))?;
    let report = judge(&json, &scope, context).map_err(|cause| source.error(cause))?;
    args.page.write(context, || {
        let witness = Witness::read(&json).map_err(|cause| source.error(cause))?;
        let trace = Trace::of_witness(&witness, context.catalogue);
        Ok(report.page(&witness, trace.as_ref()))
    })?;
    context.report(report)
}

fn with_values(json: String, values: &[(String, Value)]) -> Result<String, String> {
    if values.is_empty() {
        return Ok(json);
    }
    let mut witness = Witness::read(&json)?;
    for (name, value) in values.iter() {
        witness.set(name, value)?;
    }
    Ok(witness.to_string())
}

/// Whether a witness holds a typed bound. That of a user's claim with the same id does not.
fn has_bound(json: &str) -> bool {
    #[derive(Deserialize)]
    struct Shape {
        bound: Option<IgnoredAny>,
    }
    serde_json::from_str(json).is_ok_and(|shape: Shape| shape.bound.is_some())
}

pub(super) fn judge(json: &str, scope: &Scope, context: &Context) -> Result<Replay, String> {
    if Witness::claim_in(json)? == CONJECTURE && has_bound(json) {
        return Ok(Replay::new(replay_conjecture(json, scope, context.catalogue)?, Verdict::Holds));
    }
    let trial = context.catalogue.read_witness(json)?;
    let statement = trial.statement();
    let outcome = trial.decide(scope);
    let is_empty = || trial.size() <= SIZE && trial.witness().rounds() == Some(&[]);
    let needs_rounds = outcome.vacuous || !statement.learner.is_empty();
    let check = match outcome.verdict {
        Verdict::Holds if needs_rounds && is_empty() => {
            Check::not_applicable(statement.id, "the witness has no rounds")
        }
        _ => Check::new(statement.id, outcome),
    };
    Ok(Replay::new(check, statement.expected()))
}

/// The text of a witness or a report.
pub(super) fn read_json(source: &Source) -> Result<String, InputError> {
    let mut text = String::new();
    let read = source.reader().take(WITNESS_BYTES + 1).read_to_string(&mut text);
    if read.map_err(|cause| source.error(cause))? as u64 > WITNESS_BYTES {
        Err(source.error(format!("is past the limit of {} MiB", WITNESS_BYTES >> 20)))
    } else {
        Ok(text)
    }
}
