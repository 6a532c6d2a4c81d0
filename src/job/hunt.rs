use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;

use super::options::{Family, Name, Options, refuse_flags_foreign_to};
use super::outputs::{self, PageFile, vet};
use super::verify::save;
use super::{Context, Ended, Failure};
use crate::claim::Verdict;
use crate::engine::Progress;
use crate::engine::hunt::{Found, Hunt, Pins, conjecture, hunt, is_about_classifiers};
use crate::engine::trace::Trace;
use crate::limits;
use crate::num::{Expr, Number};
use crate::report::hunt::HuntReport;
use crate::theorems;

#[derive(clap::Args)]
#[command(after_help = "\
A bound has + - * / ^, sqrt ln exp min max and e. For the regret of a forecaster it may use
n N t Lstar eta p, and for the mistakes of a classifier n d D X U eta p.

Examples:
  regretcheck hunt hoeffding-regret --out tight.json
  regretcheck hunt hedge --loss linear --eta taylor --bound 'sqrt(n*ln(N)/2)'
  regretcheck hunt perceptron --bound 'D + (X*U)^2'")]
pub(super) struct Args {
    /// A claim of the catalogue, or an algorithm together with --bound
    #[arg(value_name = "ID|ALGORITHM")]
    target: String,
    /// Your own bound on the algorithm's regret or mistakes
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    bound: Option<Expr>,
    /// How long to search [default: 10, and no limit with --cases]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Stop after about so many cases, which makes the result repeatable
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// The seed of the search
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Only so many experts or features
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=limits::SIZE as u64))]
    size: Option<u64>,
    /// At most so many rounds
    #[arg(long, value_name = "n", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=limits::HUNTED_ROUNDS as u64))]
    rounds: u64,
    /// Go on after the first counterexample, and report the largest certified ratio
    #[arg(long)]
    worst: bool,
    /// Write the counterexample or the closest case to this file
    #[arg(long, value_name = "WITNESS")]
    out: Option<PathBuf>,
    #[command(flatten)]
    page: PageFile,
    #[command(flatten)]
    options: Options,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse::<Number>().map_err(|cause| cause.to_string())?.to_f64();
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| "give a positive number of seconds".to_owned())
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    vet(&[&args.out, &args.page.report], &[])?;
    context.catch_interrupts();
    let found = search(args, context)?;
    let saved = match &args.out {
        Some(path) => {
            outputs::save(path, &format!("{}\n", found.witness))?;
            Some(path.to_string_lossy().into_owned())
        }
        None => {
            let is_kept = found.check.verdict == Verdict::Violated || context.is_cancelled();
            (is_kept && !context.wants_json()).then(|| save(&found.witness)).transpose()?
        }
    };
    let report = HuntReport::new(args.seed, found, saved);
    let trace = || Trace::of_witness(&report.witness, &report.checks[0]);
    args.page.write(context, || Ok(report.page(trace().as_ref())))?;
    context.report(report)
}

fn search(args: &Args, context: &Context) -> Result<Found, Failure> {
    let Args { target, options, .. } = args;
    if options.linear.comparator.is_some() || options.linear.positive.is_some() {
        return Err(Failure::usage(
            "hunt makes its own examples and comparator, so it takes neither --comparator nor --positive",
        ));
    }
    let plan = Hunt::new(args.seed).time(args.seconds).cases(args.cases).worst(args.worst);
    let plan = plan.size(args.size.map(|size| size as usize)).rounds(args.rounds as usize);
    Ok(match (Name::from_str(target, true), &args.bound) {
        (Ok(name), Some(bound)) => {
            refuse_flags_foreign_to(name, context)?;
            let plan = match name.family() {
                Family::Experts => {
                    plan.forecaster(options.forecaster(name)?).loss(options.expert_loss(name))
                }
                Family::Linear => plan.classifier(options.classifier(name, 1)?),
                Family::Feedback => {
                    return Err(Failure::usage(format!(
                        "one run of {name} is random, so it refutes no bound"
                    )));
                }
            };
            conjecture(bound, &plan, context)?
        }
        (Ok(name), None) if theorems::find(target).is_err() => {
            return Err(Failure::usage(format!(
                "{name} is an algorithm; give its bound with --bound"
            )));
        }
        (Err(_), Some(_)) => {
            return Err(Failure::usage(format!(
                "--bound goes with an algorithm such as hedge, not {target:?}"
            )));
        }
        (_, None) => {
            let claim = theorems::find(target)?;
            let plan = match is_about_classifiers(claim) {
                true => plan.pins(pins(options)?),
                false => plan.loss(options.loss).parameters(options.rate()?, options.p.clone()),
            };
            hunt(claim, &plan, context)?
        }
    })
}

fn pins(options: &Options) -> Result<Pins, Failure> {
    let Options { eta, p, linear, .. } = options;
    if options.loss.is_some() || options.beta.is_some() {
        return Err(Failure::usage("a claim about classifiers takes neither --loss nor --beta"));
    }
    if linear.passes == Some(0) {
        return Err(Failure::usage("there must be at least one pass"));
    }
    let eta = eta.as_deref().map(str::parse).transpose();
    Ok(Pins {
        eta: eta.map_err(|cause| Failure::usage(format!("--eta: {cause}")))?,
        p: p.clone(),
        kernel: linear.kernel.clone(),
        tie: linear.tie,
        passes: linear.passes,
        intercept: linear.intercept.then_some(true),
        signed: linear.signed.then_some(true),
    })
}
