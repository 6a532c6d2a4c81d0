use std::collections::BTreeMap;
use std::io::Write;

use super::outputs::{PageFile, vet};
use super::{Context, Ended, Failure};
use crate::claim::{Entry, Scope, Verdict, Witness};
use crate::engine::exhaustive::exhaust;
use crate::engine::verify::{Plan, Shard, Verification, verify};
use crate::limits;
use crate::num::Number;
use crate::report::verify::VerifyReport;
use crate::theorems;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretcheck verify
  regretcheck verify hoeffding-regret blackwell --seed 7 --cases 5000
  regretcheck verify hoeffding-regret --exhaustive --rounds 10
  regretcheck verify hoeffding-regret --scale 0.9")]
pub(super) struct Args {
    /// The claims to check [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// The seed of the generated cases
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Generated cases per claim, beside the stored and adversarial ones [default: set by each claim]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(..=limits::CASES))]
    cases: Option<u64>,
    /// Try only part I of K of the cases; `merge` joins the JSON reports
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// Try every short game of extreme values instead, for the claims about such games
    #[arg(long, conflicts_with_all = ["cases", "shard", "seed"])]
    exhaustive: bool,
    /// The number of experts in those games
    #[arg(long, value_name = "N", default_value_t = 2, requires = "exhaustive")]
    size: usize,
    /// Their greatest length [default: as long as keeps them under 1.4 million]
    #[arg(long, value_name = "n", requires = "exhaustive")]
    rounds: Option<std::num::NonZero<usize>>,
    /// Multiply every bound by this factor, to see what a failure looks like
    #[arg(long, value_name = "Q")]
    scale: Option<Number>,
    #[command(flatten)]
    page: PageFile,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    vet(&[&args.page.report], &[])?;
    let mut claims: Vec<&dyn Entry> = Vec::new();
    for id in &args.ids {
        let claim = theorems::find(id)?;
        claims.retain(|other| other.about().id != claim.about().id);
        claims.push(claim);
    }
    if claims.is_empty() {
        claims.extend(theorems::all());
    }
    let requested_cases = args.cases.map(|cases| cases as usize);
    let scope = args.scale.clone().map_or(Scope::default(), Scope::scaled);
    let checks = if args.exhaustive {
        exhaust_all(&claims, args, &scope, context)?
    } else {
        let plan = Plan::new(args.seed).cases(requested_cases).shard(args.shard).scope(scope);
        claims.iter().map(|claim| verify(*claim, &plan, context)).collect()
    };

    let failures = checks.iter().filter(|result| result.expected == Verdict::Holds);
    let saved = failures.filter_map(|result| result.witness.as_ref());
    let saved = saved.map(|witness| Ok((witness.claim().to_owned(), save(witness)?)));
    let report = VerifyReport {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        seed: args.seed,
        requested_cases,
        scale: args.scale.clone(),
        shard: args.shard,
        saved: saved.collect::<Result<BTreeMap<_, _>, Failure>>()?,
        checks,
    };
    args.page.write(context, || Ok(report.page()))?;
    context.report(report)
}

/// Unless they are named, errata are left out: a counterexample may be longer than these games.
fn exhaust_all(
    claims: &[&dyn Entry],
    args: &Args,
    scope: &Scope,
    context: &Context,
) -> Result<Vec<Verification>, Failure> {
    let (is_named, mut results) = (!args.ids.is_empty(), Vec::new());
    for claim in
        claims.iter().filter(|claim| is_named || claim.about().expected() == Verdict::Holds)
    {
        let statement = claim.about();
        match exhaust(*claim, args.size, args.rounds.map(usize::from), scope, context)? {
            Some(result) => results.push(result),
            None if is_named => {
                let mut result = Verification::empty(statement.id, statement.expected());
                result.check.reason =
                    Some("its cases are not games that can be enumerated".to_owned());
                results.push(result);
            }
            None => {}
        }
    }
    Ok(results)
}

/// Keeps a witness under a fresh name in the temporary folder, and returns the path.
pub(super) fn save(witness: &Witness) -> Result<String, Failure> {
    let failed = |cause| Failure::usage(format!("cannot save a witness: {cause}"));
    let prefix = format!("{}-", witness.claim());
    let mut file =
        tempfile::Builder::new().prefix(&prefix).suffix(".json").tempfile().map_err(failed)?;
    file.write_all(format!("{witness}\n").as_bytes()).map_err(failed)?;
    let (_, path) = file.keep().map_err(|failure| failed(failure.error))?;
    Ok(path.to_string_lossy().into_owned())
}
