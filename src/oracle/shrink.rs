//! Finds a short input with the same symptom, and confirms it on a new subject.

use std::time::Instant;

use super::case::Case;
use super::connection::{Connection, Launcher};
use super::diagnose::{Diagnosis, NONZERO_START, STALE_STATE};
use super::record::{Record, Symptom};
use super::suspect::Suspect;
use super::{Blame, Finding, Kind, Specification, TestPlan};
use crate::claim::descend;
use crate::learner::Fault;
use crate::limits::wire::SHRINKING;

/// Times in a row that a subject which draws at random must fail on a candidate.
const REPEATS: usize = 5;

/// A case that showed the symptom, and how it went.
type Shown = (Case, Record);

pub(super) struct Shrinker<'a, 's> {
    launcher: Launcher<'a>,
    plan: &'s TestPlan,
    tested: &'s Specification,
    /// A subject that is used again, because starting one can take seconds.
    warm: Option<Connection<'a>>,
    attempts: usize,
    rounds: usize,
}

impl<'a, 's> Shrinker<'a, 's> {
    pub(super) fn new(
        launcher: Launcher<'a>,
        plan: &'s TestPlan,
        tested: &'s Specification,
    ) -> Self {
        Self { launcher, plan, tested, warm: None, attempts: 0, rounds: 0 }
    }

    pub(super) fn finding(mut self, suspect: Suspect) -> Result<Finding, Fault> {
        let mut diagnosis = suspect.diagnosis.clone();
        let symptom = suspect.departure.symptom;
        // Every further hang would cost the whole timeout.
        let shown = if symptom.0 == Kind::Hang { None } else { self.reproduce(&suspect)? };
        let reproduced = (symptom.0 != Kind::Hang).then_some(shown.is_some());
        let (case, record) = match shown {
            Some(shown) if symptom.0 != Kind::Draws => self.shrink_and_confirm(shown, symptom)?,
            Some(shown) => shown,
            None => {
                (Case::alone(self.tested, suspect.record.script.clone()), (*suspect.record).clone())
            }
        };
        let is_about_values = matches!(symptom.0, Kind::Mismatch | Kind::NotFinite);
        let is_random = record.is_random() || diagnosis.id == Some(NONZERO_START);
        if is_about_values && !case.earlier.is_empty() && !is_random {
            let cause = "It goes wrong only after an earlier run in the same process, so \"start\" \
                         leaves some state behind";
            let id = Some(STALE_STATE);
            let cause = Some(cause.to_owned());
            diagnosis = Diagnosis { blame: Some(Blame::Formula), id, cause };
        }
        let departure = record.departure(symptom).unwrap_or(&suspect.departure);
        let finding = Finding::new(departure, suspect.scenario, diagnosis);
        Ok(finding
            .traced(self.tested, &record, departure, |value| value)
            .witnessed(&case, reproduced))
    }

    /// The run alone, else after the one before it, else after all before it.
    fn reproduce(&mut self, suspect: &Suspect) -> Result<Option<Shown>, Fault> {
        let all = suspect.earlier.len();
        let mut counts = vec![0, all.min(1), all];
        counts.dedup();
        for count in counts {
            let earlier =
                suspect.earlier[all - count..].iter().map(|run| (**run).clone()).collect();
            let case = Case { earlier, ..Case::alone(self.tested, suspect.record.script.clone()) };
            if let Some(shown) = self.attempt(case, suspect.departure.symptom, true, 1)? {
                return Ok(Some(shown));
            }
        }
        Ok(None)
    }

    fn shrink_and_confirm(&mut self, shown: Shown, symptom: Symptom) -> Result<Shown, Fault> {
        if shown.0.earlier.is_empty() {
            let (case, _) = self.shrink(shown.clone(), symptom, false)?;
            if let Some(confirmed) = self.attempt(case, symptom, true, 1)? {
                return Ok(confirmed);
            }
        }
        self.shrink(shown, symptom, true)
    }

    fn shrink(&mut self, shown: Shown, symptom: Symptom, is_fresh: bool) -> Result<Shown, Fault> {
        let (attempts, rounds, seconds) = SHRINKING;
        let began = Instant::now();
        let repeats = if shown.1.is_random() { REPEATS } else { 1 };
        self.attempts = 0;
        self.rounds = 0;
        descend(shown, |(best, _), resume| {
            for (index, candidate) in best.simpler(self.plan, resume) {
                let is_spent = self.attempts > attempts || self.rounds > rounds;
                if is_spent || began.elapsed().as_secs_f64() > seconds {
                    break;
                }
                if let Some(shown) = self.attempt(candidate, symptom, is_fresh, repeats)? {
                    // A much shorter run has other edits, so the search begins anew.
                    let is_halved = 2 * shown.0.run.rounds.len() <= best.run.rounds.len();
                    return Ok(Some((if is_halved { 0 } else { index }, shown)));
                }
            }
            Ok(None)
        })
    }

    /// Plays a case, and returns it cut off at the symptom if that shows every time.
    fn attempt(
        &mut self,
        mut case: Case,
        symptom: Symptom,
        is_fresh: bool,
        repeats: usize,
    ) -> Result<Option<Shown>, Fault> {
        let mut last = None;
        for _ in 0..repeats {
            if is_fresh {
                self.warm = None;
            }
            let mut connection = match self.warm.take() {
                Some(connection) => connection,
                None => match self.launcher.connect(self.tested, self.plan.tolerance)? {
                    Ok(connection) => connection,
                    Err(_) => return Ok(None),
                },
            };
            let record = connection.play_case(&case)?;
            self.warm = (!record.is_broken).then_some(connection);
            self.attempts += 1;
            self.rounds +=
                record.rounds + case.earlier.iter().map(|run| run.rounds.len()).sum::<usize>();
            if record.departure(symptom).is_none() || record.script.start != case.run.start {
                return Ok(None);
            }
            last = Some(record);
        }
        Ok(last.map(|record| {
            let round = record.departure(symptom).map_or(0, |departure| departure.round);
            // A subject that draws may need more rounds next time.
            if !record.is_random() {
                case.run = record.script.clone();
                case.run.rounds.truncate(round);
            }
            (case, record)
        }))
    }
}
