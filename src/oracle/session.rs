//! Plays every scenario against a subject, and turns its departures into findings.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::case::{Case, Script};
use super::diagnose::{Diagnosis, diagnose};
use super::judge::{Allowance, Phase, Rules};
use super::record::{Departure, Record, Symptom};
use super::shrink::Shrinker;
use super::sitting::Sitting;
use super::subject::Launch;
use super::{Breach, Family, Finding, Halt, Kind, Plan, Precision, Report, scenario};
use crate::adversary::Draw;
use crate::engine::{Check, Progress};
use crate::learner::Fault;
use crate::limits::wire::RESTARTS;

/// Plain random runs that an explanation has to reproduce too.
const EVIDENCE: usize = 8;

/// A way to start a subject, and someone to tell how it is going.
pub(crate) struct Session<'a> {
    pub(crate) launch: &'a Launch<'a>,
    pub(crate) progress: &'a dyn Progress,
}

/// The first departure of its symptom.
pub(super) struct Suspect {
    pub(super) scenario: &'static str,
    pub(super) departure: Departure,
    pub(super) record: Rc<Record>,
    /// The runs before it in the same process.
    pub(super) earlier: Vec<Rc<Script>>,
}

#[derive(Default)]
struct Tour {
    suspects: Vec<Suspect>,
    evidence: Vec<Rc<Record>>,
    /// A breach before the first run or after the last.
    outside: Option<(&'static str, Breach)>,
    shortfall: Option<String>,
}

const AT_START: &str = "at start-up";
const AT_END: &str = "at the end of input";

impl<'a> Session<'a> {
    /// A conversation with a new subject, or the way in which it failed to begin.
    pub(super) fn sit(&self, fixed: Option<f64>) -> Result<Result<Sitting<'a>, Breach>, Fault> {
        separated((self.launch)().map(|link| {
            let allowance = Allowance { precision: link.precision(), fixed };
            Sitting { link, allowance, rules: Rules::ANY, progress: self.progress, deadline: None }
        }))
    }

    pub(crate) fn conform(&self, plan: &Plan) -> Result<Report, Fault> {
        // A bad pin is refused before any process is started.
        let scenarios = scenario::all(plan, Precision::F64)?;
        let (mut report, mut tour) = (Report::new(plan.algorithm), Tour::default());
        match self.sit(plan.tolerance)? {
            Ok(sitting) => {
                report.precision = sitting.allowance.precision;
                let scenarios = match report.precision {
                    Precision::F64 => scenarios,
                    other => scenario::all(plan, other)?,
                };
                self.tour(plan, sitting, scenarios, &mut report, &mut tour)?;
            }
            Err(breach) => tour.outside = Some((AT_START, breach)),
        }
        let evidence: Vec<&Record> = tour.evidence.iter().map(Rc::as_ref).collect();
        let cause =
            |s: &Suspect| diagnose(&s.record, &s.departure, &evidence, report.precision, 0.0);
        let diagnosed =
            tour.suspects.into_iter().map(|suspect| (cause(&suspect), suspect)).collect();
        for (diagnosis, suspect) in distinct(diagnosed) {
            self.progress.begin("shrinking", 1);
            let finding = Shrinker::new(self, plan).finding(suspect, diagnosis)?;
            // Only shrinking shows that two symptoms both come from state left behind.
            let is_told = |known: &Finding| {
                known.explanation.is_some() && known.explanation == finding.explanation
            };
            if !report.findings.iter().any(is_told) {
                report.findings.push(finding);
            }
        }
        report.findings.extend(tour.outside.map(outside_finding));
        if plan.algorithm.family() == Family::Bandit {
            let reason = "it speaks of the distribution of the regret, which no single run refutes";
            report.checks.push(Check::not_applicable(&plan.algorithm.to_string(), reason));
        }
        Ok(report.finish(tour.shortfall))
    }

    fn tour(
        &self,
        plan: &Plan,
        mut sitting: Sitting<'a>,
        scenarios: Vec<scenario::Scenario>,
        report: &mut Report,
        tour: &mut Tour,
    ) -> Result<(), Fault> {
        let time = Duration::try_from_secs_f64(plan.seconds).ok();
        sitting.deadline = time.and_then(|time| Instant::now().checked_add(time));
        let rounds = scenarios.iter().map(|scenario| scenario.script.rounds.len() as u64);
        self.progress.begin("playing", rounds.sum());
        let draw = &mut Draw::seeded(plan.seed, "conform", 1);
        let (mut earlier, mut restarts, mut left) = (Vec::new(), 0, scenarios.len());
        for scenario in scenarios {
            let (name, length) = (scenario.name, scenario.script.rounds.len());
            self.progress.remark(name);
            let record = Rc::new(sitting.play(scenario, draw)?);
            self.progress.advance((length - record.rounds) as u64);
            report.add(name, &record);
            tour.add(name, &record, &earlier);
            earlier.push(Rc::new(record.script.clone()));
            left -= 1;
            if sitting.is_late() {
                let seconds = plan.seconds;
                tour.shortfall = Some(format!("the {seconds} seconds ran out; raise --seconds"));
                return Ok(());
            }
            if record.is_broken {
                restarts += 1;
                let has_hung = record.departures.iter().any(|d| d.symptom.0 == Kind::Hang);
                if left == 0 || has_hung || restarts == RESTARTS {
                    tour.shortfall =
                        (left > 0).then(|| format!("{left} further runs were not played"));
                    return Ok(());
                }
                let (rules, deadline) = (sitting.rules, sitting.deadline);
                // The old process may hold something that the new one needs.
                drop(sitting);
                sitting = match self.sit(plan.tolerance)? {
                    Ok(new) => Sitting { rules, deadline, ..new },
                    Err(breach) => {
                        tour.outside = Some((AT_START, breach));
                        return Ok(());
                    }
                };
                earlier.clear();
            }
        }
        let is_judged = plan.algorithm.family() == Family::Linear && tour.suspects.is_empty();
        report.tie = (is_judged && report.rounds > 0).then(|| sitting.rules.names());
        tour.outside = separated(sitting.link.close())?.err().map(|breach| (AT_END, breach));
        Ok(())
    }

    /// Plays a stored case, and shrinks nothing.
    pub(crate) fn replay(&self, case: &Case, tolerance: Option<f64>) -> Result<Report, Fault> {
        let mut report = Report::new(case.start().algorithm);
        let mut sitting = match self.sit(tolerance)? {
            Ok(sitting) => sitting,
            Err(breach) => {
                report.findings.push(outside_finding((AT_START, breach)));
                return Ok(report.finish(None));
            }
        };
        report.precision = sitting.allowance.precision;
        let record = sitting.play_case(case)?;
        report.add("witness", &record);
        for departure in &record.departures {
            let diagnosis = diagnose(&record, departure, &[], report.precision, 0.0);
            let finding = Finding::new(departure, "witness", diagnosis);
            report.findings.push(finding.traced(&record, departure, |v| v).witnessed(case, None));
        }
        if !record.is_broken {
            let breach = separated(sitting.link.close())?.err();
            report.findings.extend(breach.map(|breach| outside_finding((AT_END, breach))));
        }
        Ok(report.finish(None))
    }
}

impl Tour {
    fn add(&mut self, scenario: &'static str, record: &Rc<Record>, earlier: &[Rc<Script>]) {
        if scenario == "random" && record.rounds > 0 && self.evidence.len() < EVIDENCE {
            self.evidence.push(Rc::clone(record));
        }
        for departure in &record.departures {
            if self.suspects.iter().all(|known| known.departure.symptom != departure.symptom) {
                let (departure, record) = (departure.clone(), Rc::clone(record));
                self.suspects.push(Suspect {
                    scenario,
                    departure,
                    record,
                    earlier: earlier.to_vec(),
                });
            }
        }
    }
}

/// Tells the subject's failure from ours.
fn separated<T>(result: Result<T, Halt>) -> Result<Result<T, Breach>, Fault> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Halt::Breach(breach)) => Ok(Err(breach)),
        Err(Halt::Abort(fault)) => Err(fault),
    }
}

fn outside_finding((when, breach): (&str, Breach)) -> Finding {
    Finding::new(&Departure::of(breach, 0), when, Diagnosis::default())
}

impl Suspect {
    /// The symptom, where a first round that begins a wrong run counts as an ordinary one.
    fn class(&self) -> Symptom {
        match self.departure.symptom {
            (kind, Phase::FirstRound) if self.record.wrong > 2 => (kind, Phase::Ordinary),
            symptom => symptom,
        }
    }
}

/// Drops what another suspect accounts for: one cause is one finding, and a subject that is wrong
/// on ordinary input is also wrong on extreme input.
fn distinct(all: Vec<(Diagnosis, Suspect)>) -> Vec<(Diagnosis, Suspect)> {
    let marks: Vec<_> =
        all.iter().map(|(diagnosis, suspect)| (diagnosis.id, suspect.class())).collect();
    let is_told_by = |own: usize, other: usize| {
        let ((id, (kind, phase)), (other_id, class)) = (marks[own], marks[other]);
        match id {
            Some(_) => other_id == id && other < own,
            None if class == (kind, phase) => other_id.is_some() || other < own,
            None if kind == Kind::Tie => class.0 == Kind::Mismatch,
            None => class == (kind, Phase::Ordinary) && phase > Phase::Ordinary,
        }
    };
    let is_new = |own: &usize| !(0..marks.len()).any(|other| is_told_by(*own, other));
    all.into_iter().enumerate().filter(|(own, _)| is_new(own)).map(|(_, kept)| kept).collect()
}
