//! Judges a recorded log as though it were one run of a subject.

use super::case::{Round, Script};
use super::diagnose::{Diagnosis, SEQUEL, diagnose};
use super::judge::{Allowance, ClassifierJudge, ExpertsJudge, Shown, point};
use super::record::{Record, Turn, mistake_bounds};
use super::{Algorithm, Finding, Kernel, Play, Report, Schedule, Start};
use crate::engine::Progress;
use crate::engine::experts::Rounds;
use crate::learner::{Fault, linear as classifiers};
use crate::limits::SIZE;
use crate::limits::wire::{HISTORIES, RUN_VALUES};
use crate::num::{Field, Interval};
use crate::setting::experts::{self, Rate};
use crate::setting::linear::{self, Label, Sequence, Tie};

/// How finely a column of numbers is printed.
///
/// The column as a whole decides, because `0.5` among numbers of 15 digits has only lost its zeros.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Digits {
    /// The power of ten of the finest place that occurs, and the most significant digits.
    finest: Option<(i32, i32)>,
}

impl Digits {
    /// Adds one number as written. A fraction is exact, and says nothing.
    pub(crate) fn see(&mut self, text: &str) {
        let (mantissa, exponent) = text.trim().split_once(['e', 'E']).unwrap_or((text.trim(), "0"));
        let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count() as i32;
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| digits(decimals));
        let percent = if text.contains('%') { 2 } else { 0 };
        let place = exponent.trim_end_matches('%').parse().unwrap_or(0) - decimals - percent;
        let significant = digits(mantissa.trim_start_matches(['+', '-', '0', '.']));
        if !text.contains('/') {
            let (finest, most) = self.finest.unwrap_or((place, significant));
            self.finest = Some((finest.min(place), most.max(significant)));
        }
    }

    /// Half a unit in the last place, whether the column has fixed decimals or significant digits.
    fn blur(&self, value: f64) -> f64 {
        let Some((finest, most)) = self.finest else { return 0.0 };
        let leading = if value == 0.0 { i32::MIN / 2 } else { value.abs().log10().floor() as i32 };
        0.5 * 10f64.powi(finest.max(leading + 1 - most))
    }
}

/// Keeps the rounds up to a little past the last departure, while they are few enough.
fn keep(record: &mut Record, round: impl FnOnce() -> Round, turn: Turn) {
    let is_past = record
        .departures
        .last()
        .is_some_and(|last| last.round > 1 && record.rounds > last.round + SEQUEL);
    if !is_past && record.rounds * (record.script.start.size + 16) <= RUN_VALUES {
        record.script.rounds.push(round());
        record.turns.push(turn);
    }
}

fn interrupted(progress: &dyn Progress) -> Result<(), Fault> {
    progress.advance(1);
    if progress.is_cancelled() { Err(Fault::Invalid("interrupted".to_owned())) } else { Ok(()) }
}

/// Judges rounds that hold their logged predictions.
pub(crate) fn audit_forecaster(
    setup: &experts::Setup,
    rounds: &dyn Rounds,
    digits: Digits,
    allowance: Allowance,
    progress: &dyn Progress,
) -> Result<Report, Fault> {
    let length = rounds.count()?;
    let mut judge = ExpertsJudge::new(setup, length, allowance)?;
    let start = forecaster_start(&judge, length);
    let (offset, unit) = setup.range.as_ref().map_or((0.0, 1.0), |range| range.offset_and_width());
    let (mut record, mut coarsest) = (Record::new(Script { start, rounds: Vec::new() }), 0.0);
    progress.begin("auditing", length as u64);
    rounds.each(&mut |round| {
        let logged = round.prediction.as_ref().map_or(0.0, |value| value.to_f64());
        let (phase, blur) = (judge.phase, digits.blur(logged));
        // The prediction is the subject's, so one that leaves the range is a finding and no bad input.
        let data = experts::Round { prediction: None, ..round.clone() };
        let mut assessment = judge
            .observe(&data, &Shown { prediction: round.prediction.as_ref(), weights: &[], blur })?;
        let (game, step) = (judge.game(), judge.game().step());
        if let Some(gap) = &mut assessment.gap {
            (gap.expected, gap.received) = (game.referee.in_own_unit(&gap.expected), logged);
            gap.tolerance *= unit;
        }
        let x = || step.x.iter().map(Interval::approx).collect::<Vec<_>>();
        let turn = record.count(Play::prediction((logged - offset) / unit), assessment, phase);
        let scale = step.x.iter().fold(f64::MIN_POSITIVE, |top, x| x.approx().abs().max(top));
        coarsest = f64::max(coarsest, (blur / unit / scale).min(1.0));
        keep(&mut record, || Round::new(x(), step.y.approx()), turn);
        interrupted(progress)
    })?;
    let is_known = record.script.start.validate().is_ok();
    (record.checks, record.excess) = judge.guarantees();

    let mut report =
        Report { precision: allowance.precision, ..Report::new(record.script.start.algorithm) };
    report.add("log", &record);
    for departure in &record.departures {
        let cause = || diagnose(&record, departure, &[], allowance.precision, coarsest);
        let finding =
            Finding::new(departure, "log", if is_known { cause() } else { Diagnosis::default() });
        report.findings.push(finding.traced(&record, departure, |value| offset + unit * value));
    }
    if let Some((place, _)) = digits.finest.filter(|_| coarsest > 1e-9 && allowance.fixed.is_none())
    {
        report.notes.push(format!(
            "the predictions are printed to 1e{place} at best, so smaller errors cannot show"
        ));
    }
    Ok(report.finish(None))
}

/// The message that would have started this run. It lacks a rate that is some other formula of time.
fn forecaster_start(judge: &ExpertsJudge, length: usize) -> Start {
    let tuning = judge.game().tuning();
    let setup = &tuning.setup;
    let algorithm = match setup.algorithm {
        experts::Algorithm::Polynomial(_) => Algorithm::Polynomial,
        experts::Algorithm::Greedy(_) => Algorithm::Greedy,
        _ => Algorithm::Hedge,
    };
    let schedule = match setup.algorithm.rate() {
        Some(Rate::Anytime) => Some(Schedule::Anytime),
        Some(Rate::SmallLoss) => Some(Schedule::SmallLoss),
        _ => None,
    };
    let [eta, p] = [tuning.eta, tuning.p].map(|value| value.map(|value| value.approx()));
    Start { loss: Some(setup.loss), eta, p, schedule, ..Start::new(algorithm, setup.size, length) }
}

/// Judges one pass of a classifier. With no `tie`, any one rule conforms.
pub(crate) fn audit_classifier(
    case: Sequence,
    predictions: &[Option<Label>],
    tie: Option<Tie>,
    allowance: Allowance,
    progress: &dyn Progress,
) -> Result<Report, Fault> {
    let start = Start { tie, ..classifier_start(&case)? };
    let mut judge = ClassifierJudge::new(&start, allowance);
    let mut record = Record::new(Script { start: start.clone(), rounds: Vec::new() });
    let (mut mistakes, mut lost) = (Vec::new(), None);
    progress.begin("auditing", predictions.len() as u64);
    for (t, (example, prediction)) in case.rounds.iter().zip(predictions).enumerate() {
        let mut x = vec![point(0.0); start.size];
        example.x.entries().for_each(|(i, value)| x[i] = Interval::of(value));
        let (y, shown) = (example.y.times(1.0), prediction.map_or(0.0, |label| label.times(1.0)));
        let assessment = judge.observe(&x, y, shown);
        let turn = record.count(Play::prediction(shown), assessment, Default::default());
        keep(&mut record, || Round::new(x.iter().map(Interval::approx).collect(), y), turn);
        mistakes.extend((shown != y).then_some(t));
        if judge.rules().is_none() && record.departures.is_empty() {
            lost.get_or_insert(t + 1);
        }
        interrupted(progress)?;
    }
    record.checks = mistake_bounds(case, mistakes, judge.is_rounded);

    let mut report = Report { precision: allowance.precision, ..Report::new(start.algorithm) };
    report.add("log", &record);
    report.tie = judge.rules().map(|rules| rules.names());
    for departure in &record.departures {
        let diagnosis = diagnose(&record, departure, &[], allowance.precision, 0.0);
        report.findings.push(Finding::new(departure, "log", diagnosis).traced(
            &record,
            departure,
            |v| v,
        ));
    }
    Ok(report.finish(lost.map(|round| {
        format!("by round {round} more than {HISTORIES} histories of updates fit the log, so later rounds were not judged")
    })))
}

fn classifier_start(case: &Sequence) -> Result<Start, Fault> {
    let setup = &case.setup;
    if setup.size > SIZE || setup.passes != 1 {
        return Err(Fault::Invalid(format!("a log is one pass, with at most {SIZE} features")));
    }
    let parameter = classifiers::Tuning::new(case)?.parameter::<f64>();
    let start = |algorithm| Start {
        intercept: setup.intercept,
        signed: setup.signed,
        ..Start::new(algorithm, setup.size, case.rounds.len())
    };
    Ok(match &setup.algorithm {
        linear::Algorithm::Perceptron => start(Algorithm::Perceptron),
        linear::Algorithm::PNorm(_) => Start { p: parameter, ..start(Algorithm::PNorm) },
        linear::Algorithm::Winnow(_) => Start { eta: parameter, ..start(Algorithm::Winnow) },
        linear::Algorithm::Kernel(kind) => {
            Start { kernel: Some(Kernel::from(kind)), ..start(Algorithm::KernelPerceptron) }
        }
    })
}
