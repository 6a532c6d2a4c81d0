use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::options::{Family, Name, Options, refuse_flags_foreign_to};
use super::outputs::{PageFile, save, vet};
use super::{Context, Ended, Failure};
use crate::learner::Fault;
use crate::limits::wire::{REPLY_SECONDS, SESSION_SECONDS};
use crate::num::{Expr, Number};
use crate::oracle::{Algorithm, Case, Kernel, Plan, Report, Schedule, Session};
use crate::report::conform::Conformance;
use crate::report::junit::Junit;
use crate::setting::experts::Rate;

#[derive(clap::Args)]
#[command(
    mut_arg("eta", |arg| arg.help("Pin eta to a formula of n and N (d for winnow), or to tuned, taylor, anytime or small-loss")),
    mut_arg("p", |arg| arg.help("Pin p to a formula of n and N (d for p-norm)")),
    mut_arg("gamma", |arg| arg.help("Pin gamma to a formula of n and N")),
    mut_arg("loss", |arg| arg.help("Pin the loss")),
    mut_arg("tie", |arg| arg.help("Require this tie rule: mistake, plus or minus [default: any one]")),
    mut_arg("passes", |arg| arg.hide(true)),
    mut_arg("positive", |arg| arg.hide(true)),
    mut_arg("comparator", |arg| arg.hide(true)),
    mut_arg("budget", |arg| arg.hide(true)),
    after_help = "\
The size, the horizon, the loss, eta, p and gamma vary from run to run unless a flag pins them.

Examples:
  regretcheck conform hedge -- python mine.py
  regretcheck conform perceptron --intercept --junit report.xml -- node mine.js
  regretcheck conform hedge --loss square --eta 1/2 --out witness.json -- ./mine"
)]
pub(super) struct Args {
    /// What the program claims to be
    #[arg(ignore_case = true)]
    algorithm: Name,
    /// Write the first finding's witness to this file, for `replay`
    #[arg(long, value_name = "WITNESS")]
    out: Option<PathBuf>,
    /// The seed of the random cases
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Pin the number of experts, actions or features
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Pin the horizon, which no run then exceeds
    #[arg(long, value_name = "n")]
    rounds: Option<usize>,
    /// Begin no round after this time, and call the result incomplete
    #[arg(long, value_name = "S", default_value_t = SESSION_SECONDS, value_parser = positive)]
    seconds: f64,
    #[command(flatten)]
    page: PageFile,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    patience: Patience,
    /// The program and its arguments. No shell is used
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    options: Options,
}

/// What `conform`, `audit` and `replay` share.
#[derive(clap::Args)]
pub(super) struct Judging {
    /// Allow a subject's plays this error, in place of the derived tolerance
    #[arg(long, value_name = "T", value_parser = not_negative)]
    pub(super) tolerance: Option<f64>,
    /// Also write the result on a subject as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(super) junit: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Patience {
    /// Seconds that a subject has for each reply, and twice that for the first
    #[arg(long, value_name = "S", default_value_t = REPLY_SECONDS, value_parser = positive)]
    timeout: f64,
}

fn not_negative(text: &str) -> Result<f64, String> {
    let value = text.parse::<Number>().map_err(|cause| format!("it {cause}"))?.to_f64();
    (value >= 0.0 && value.is_finite())
        .then_some(value)
        .ok_or("it must be finite and not negative".into())
}

fn positive(text: &str) -> Result<f64, String> {
    not_negative(text)
        .and_then(|value| (value > 0.0).then_some(value).ok_or("it must be above 0".into()))
}

impl Judging {
    /// Writes the JUnit file, if one is wanted, and prints the report.
    pub(super) fn deliver(&self, report: Conformance, context: &Context) -> Ended {
        let junit = self.junit.as_ref().map(|path| (path, Junit(&report.report).to_string()));
        junit.iter().try_for_each(|(path, xml)| save(path, xml))?;
        context.report(report)
    }
}

impl Patience {
    /// Does a job on a session with the command, which Ctrl-C ends without leaving a process.
    fn with_subject(
        &self,
        command: &[OsString],
        context: &Context,
        job: impl FnOnce(&Session) -> Result<Report, Fault>,
    ) -> Result<Report, Fault> {
        let timeout = Duration::try_from_secs_f64(self.timeout).unwrap_or(Duration::MAX);
        context.catch_interrupts();
        let launch = || context.launch(command, timeout);
        job(&Session { launch: &launch, progress: context })
    }
}

/// The algorithm that the oracle knows by this name.
pub(super) fn testable(name: Name) -> Result<Algorithm, Failure> {
    let found = Algorithm::ALL.iter().find(|algorithm| algorithm.to_string() == name.to_string());
    found.copied().ok_or_else(|| {
        Failure::usage(format!("{name} has no wire protocol, so it cannot be tested"))
    })
}

impl Args {
    fn plan(&self) -> Result<Plan, Failure> {
        let (algorithm, options) = (testable(self.algorithm)?, &self.options);
        let (linear, feedback) = (&options.linear, &options.feedback);
        let is_bandit = self.algorithm.family() == Family::Feedback;
        let idle = [
            ("passes", linear.passes.is_some()),
            ("positive", linear.positive.is_some()),
            ("comparator", linear.comparator.is_some()),
            ("loss", is_bandit && options.loss.is_some()),
            ("eta", algorithm == Algorithm::Exp3Auer && options.eta.is_some()),
            ("gamma", algorithm == Algorithm::Exp3 && feedback.gamma.is_some()),
            ("delta", algorithm != Algorithm::Exp3P && feedback.delta.is_some()),
        ];
        if let Some((flag, _)) = idle.iter().find(|(_, is_given)| *is_given) {
            return Err(Failure::usage(format!("conform {algorithm} has no option --{flag}")));
        }
        let (eta, schedule) = self.rate(algorithm)?;
        Ok(Plan {
            seed: self.seed,
            size: self.size,
            rounds: self.rounds,
            loss: options.loss,
            eta,
            schedule,
            beta: options.beta.as_ref().map(Number::to_f64),
            p: options.p.clone(),
            gamma: feedback.gamma.clone(),
            delta: feedback.delta.as_ref().map(Number::to_f64),
            tie: linear.tie,
            intercept: linear.intercept,
            signed: linear.signed,
            kernel: linear.kernel.as_ref().map(Kernel::from),
            tolerance: self.judging.tolerance,
            seconds: self.seconds,
            algorithm,
        })
    }

    /// `--eta` as a formula of the run's shape, or as a schedule.
    fn rate(&self, algorithm: Algorithm) -> Result<(Option<Expr>, Option<Schedule>), Failure> {
        let Some(text) = self.options.eta.as_deref() else { return Ok((None, None)) };
        let is_forecaster = self.algorithm.family() == Family::Experts;
        let formula = match (text.parse().ok(), algorithm) {
            (Some(Rate::Anytime), _) if is_forecaster => {
                return Ok((None, Some(Schedule::Anytime)));
            }
            (Some(Rate::SmallLoss), _) if is_forecaster => {
                return Ok((None, Some(Schedule::SmallLoss)));
            }
            (Some(Rate::Tuned), _) if is_forecaster => "sqrt(8*ln(N)/n)",
            (Some(Rate::Taylor), _) if is_forecaster => "sqrt(2*ln(N)/n)",
            (_, Algorithm::Exp3) if text == "tuned" => "sqrt(2*ln(N)/(n*N))",
            (_, Algorithm::Exp3P) if text == "tuned" => "0.95*sqrt(ln(N)/(n*N))",
            _ => text,
        };
        let formula = formula.parse().map_err(|cause| Failure::usage(format!("--eta: {cause}")))?;
        Ok((Some(formula), None))
    }
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    refuse_flags_foreign_to(args.algorithm, context)?;
    let plan = args.plan()?;
    vet(&[&args.out, &args.judging.junit, &args.page.report], &words(&args.command))?;
    let report =
        args.patience.with_subject(&args.command, context, |session| session.conform(&plan))?;
    let mut report = Conformance::of_command(report, &args.command);
    let witness = report.report.findings.iter().find_map(|finding| finding.witness.as_ref());
    if let Some((path, witness)) = args.out.as_ref().zip(witness) {
        save(path, &format!("{witness}\n"))?;
        report.saved_to(path);
    }
    args.page.write(context, || Ok(report.page(None)))?;
    args.judging.deliver(report, context)
}

/// Each word of a command may name a file of the subject, such as its script.
pub(super) fn words(command: &[OsString]) -> Vec<PathBuf> {
    command.iter().map(PathBuf::from).collect()
}

/// Plays a witness against a subject.
pub(super) fn replay(
    case: &Case,
    command: &[OsString],
    (judging, patience): (&Judging, &Patience),
    context: &Context,
) -> Ended {
    if command.is_empty() {
        return Err(Failure::usage(
            "this witness is about a subject, so name it: replay WITNESS -- COMMAND",
        ));
    }
    let report = patience
        .with_subject(command, context, |session| session.replay(case, judging.tolerance))?;
    judging.deliver(Conformance::of_command(report, command), context)
}
