//! One conversation with one running subject.

use std::time::Instant;

use super::case::{Case, Round, Script};
use super::judge::{Allowance, Judge, Phase, Rules, flaw};
use super::record::{Departure, Record, Turn};
use super::scenario::{Scenario, Tactic, View};
use super::{Halt, Kind, Link};
use crate::adversary::Draw;
use crate::engine::Progress;
use crate::learner::Fault;

pub(super) struct Sitting<'a> {
    pub(super) link: Box<dyn Link + 'a>,
    pub(super) allowance: Allowance,
    /// The tie rules that explain every run so far.
    pub(super) rules: Rules,
    pub(super) progress: &'a dyn Progress,
    /// No round is begun after this.
    pub(super) deadline: Option<Instant>,
}

impl Sitting<'_> {
    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    /// Plays a case's runs, and returns the record of the last one, or of the one that broke.
    pub(super) fn play_case(&mut self, case: &Case) -> Result<Record, Fault> {
        self.rules = Rules::ANY;
        let draw = &mut Draw::seeded(0, "witness", 0);
        for script in &case.earlier {
            let record = self.play(Scenario::fixed(script), draw)?;
            if record.is_broken {
                return Ok(record);
            }
        }
        self.play(Scenario::fixed(&case.run), draw)
    }

    pub(super) fn play(&mut self, scenario: Scenario, draw: &mut Draw) -> Result<Record, Fault> {
        let Scenario { script: Script { start, rounds }, tactic, .. } = scenario;
        let mut judge = Judge::new(&start, self.allowance)?;
        let mut record = Record::new(Script { start, rounds: Vec::new() });
        match self.converse(&mut record, &mut judge, rounds, tactic, draw) {
            Ok(()) => {}
            Err(Halt::Abort(fault)) => return Err(fault),
            Err(Halt::Breach(breach)) => {
                record.is_broken = true;
                let mut departure = Departure::of(breach, record.script.rounds.len());
                if let (Kind::Crash, Some(last)) =
                    (departure.symptom.0, record.script.rounds.last())
                {
                    departure.symptom.1 = judge.phase_with(last);
                }
                record.departures.push(departure);
            }
        }
        if let Judge::Classifier(judge) = &judge {
            if tactic == Tactic::Separable && record.rounds > 0 && !record.is_broken {
                record.judge_mistakes(judge.is_rounded);
            }
            if let Some(rules) = judge.rules().filter(|_| record.departures.is_empty()) {
                self.keep_to(rules, &mut record);
            }
        } else if record.rounds > 0 {
            (record.checks, record.excess) = judge.guarantees();
        }
        Ok(record)
    }

    fn keep_to(&mut self, rules: Rules, record: &mut Record) {
        if !self.rules.and(rules).is_empty() {
            self.rules = self.rules.and(rules);
            return;
        }
        let [now, before] = [rules, self.rules].map(Rules::names);
        let message = format!(
            "this run follows the tie rule {now}, but earlier runs follow {before}; keep to one rule"
        );
        record.depart((Kind::Tie, Phase::Ordinary), record.rounds, Err(message));
    }

    fn converse(
        &mut self,
        record: &mut Record,
        judge: &mut Judge,
        rounds: Vec<Round>,
        mut tactic: Tactic,
        draw: &mut Draw,
    ) -> Result<(), Halt> {
        let start = &record.script.start.clone();
        record.is_unsupported = !self.link.start(start)?;
        let length = if record.is_unsupported { 0 } else { rounds.len() };
        for (t, mut round) in rounds.into_iter().enumerate().take(length) {
            if self.progress.is_cancelled() {
                return Err(Halt::Abort(Fault::Invalid("interrupted".to_owned())));
            }
            if self.is_late() {
                break;
            }
            let view = View { start, precision: self.allowance.precision, judge, t };
            tactic.before(&mut round, &view, draw);
            record.script.rounds.push(round.clone());
            let mut play = self.link.predict(start.shows_x().then_some(&round.x))?;
            if let Some((kind, message)) = flaw(start, &mut play) {
                let phase = if kind == Kind::NotFinite {
                    judge.phase_with(&round)
                } else {
                    Phase::Ordinary
                };
                let (symptom, traces) = ((kind, phase), self.link.traces());
                record.departures.push(Departure {
                    symptom,
                    round: t + 1,
                    detail: Err(message),
                    traces,
                });
                let expected = judge.expected(&round, start).map_err(Halt::Abort)?;
                record.turns.push(Turn { play, expected, tolerance: 0.0, is_sharp: false });
                // The subject is left between a play and its update, so the next run needs a new one.
                record.is_broken = true;
                break;
            }
            tactic.after(&mut round, &play, &view, draw);
            let phase = judge.phase_with(&round);
            let assessment = judge.observe(&round, &play).map_err(Halt::Abort)?;
            let turn = record.count(play, assessment, phase);
            record.turns.push(turn);
            let feedback = round.feedback(start);
            record.script.rounds[t] = round;
            self.link.update(&feedback)?;
            self.progress.advance(1);
        }
        Ok(())
    }
}
