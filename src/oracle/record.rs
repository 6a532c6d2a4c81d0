//! A run as it went.

use super::judge::{Assessment, Gap, Part};
use super::phase::Phase;
use super::script::{Round, Script};
use super::{Breach, Kind, Play, Sent, Traces};
use crate::engine::Check;

/// Departures of one symptom are taken for one fault.
pub(super) type Symptom = (Kind, Phase);

/// A round in which the subject did not do what it should.
#[derive(Clone, Debug)]
pub(super) struct Departure {
    pub(super) symptom: Symptom,
    /// From 1, and 0 before the first round of a run.
    pub(super) round: usize,
    /// The wrong value, or else what happened.
    pub(super) detail: Result<Gap, String>,
    pub(super) traces: Traces,
}

impl Departure {
    pub(super) fn of(Breach { kind, message, traces }: Breach, round: usize) -> Self {
        Self { symptom: (kind, Phase::Ordinary), round, detail: Err(message), traces }
    }

    /// Whether the weights are no distribution at all, whatever the algorithm.
    pub(super) fn breaks_invariant(&self) -> bool {
        matches!(self.detail, Ok(Gap { part: Part::Total | Part::Negative(_), .. }))
    }
}

/// What the subject played in one round, and the exact play, rounded to doubles for display.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub(super) play: Play,
    pub(super) expected: Play,
    pub(super) tolerance: f64,
    pub(super) is_sharp: bool,
}

/// One run as it went.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub(super) script: Script,
    /// The round that was never sent, because the learner has no play in it.
    pub(super) unopened: Option<Round>,
    pub(super) sent: Sent,
    pub(super) turns: Vec<Turn>,
    pub(super) departures: Vec<Departure>,
    pub(super) is_unsupported: bool,
    /// Whether the subject can no longer be talked to.
    pub(super) is_broken: bool,
    pub(super) checks: Vec<Check>,
    pub(super) excess: f64,
    /// The rounds that were judged, those among them that were sharp, and those that were wrong.
    pub(super) rounds: usize,
    pub(super) sharp: usize,
    pub(super) wrong: usize,
    /// The most that the run put the subject's arithmetic through.
    pub(super) phase: Phase,
    /// The rounds, from 0, in which a classifier has updated before it departed.
    pub(super) updates: Vec<usize>,
}

impl Record {
    pub(super) fn new(script: Script) -> Self {
        Self {
            script,
            unopened: None,
            sent: Sent::default(),
            turns: Vec::new(),
            departures: Vec::new(),
            is_unsupported: false,
            is_broken: false,
            checks: Vec::new(),
            excess: 0.0,
            rounds: 0,
            sharp: 0,
            wrong: 0,
            phase: Phase::Ordinary,
            updates: Vec::new(),
        }
    }

    /// Counts a round, and returns it as a turn.
    ///
    /// Once a subject's state is wrong, later plays say nothing new. A wrong first play alone may
    /// leave the state right, so a run has one more departure if the subject recovers from that.
    pub(super) fn count(&mut self, play: Play, assessment: Assessment, phase: Phase) -> Turn {
        let Assessment { expected, tolerance, is_sharp, gap, bias, .. } = assessment;
        self.phase = self.phase.max(phase);
        self.rounds += 1;
        self.sharp += usize::from(is_sharp);
        self.wrong += usize::from(gap.is_some());
        let is_new = match self.departures.last() {
            None => true,
            Some(last) => last.round == 1 && self.wrong == 2 && self.rounds > 2,
        };
        let phase = if self.rounds == 1 { Phase::FirstRound } else { phase };
        match (gap, bias) {
            (Some(gap), _) if is_new => self.depart((Kind::Mismatch, phase), self.rounds, Ok(gap)),
            (_, Some(bias)) if self.departures.is_empty() => {
                self.depart((Kind::Draws, Phase::Ordinary), self.rounds, Err(bias));
            }
            _ => {}
        }
        Turn { play, expected, tolerance, is_sharp }
    }

    /// Ends the run where the subject can no longer be talked to.
    pub(super) fn break_off(&mut self, breach: Breach, phase: Phase) {
        let mut departure = Departure::of(breach, self.script.rounds.len());
        if matches!(departure.symptom.0, Kind::Crash | Kind::NotFinite) {
            departure.symptom.1 = phase;
        }
        self.departures.push(departure);
        self.is_broken = true;
    }

    pub(super) fn depart(&mut self, symptom: Symptom, round: usize, detail: Result<Gap, String>) {
        self.departures.push(Departure { symptom, round, detail, traces: Traces::default() });
    }

    pub(super) fn departure(&self, symptom: Symptom) -> Option<&Departure> {
        self.departures.iter().find(|departure| departure.symptom == symptom)
    }

    /// Whether the subject drew its own actions, so that the run may go otherwise next time.
    pub(super) fn is_random(&self) -> bool {
        self.turns.iter().any(|turn| turn.play.action.is_some())
    }
}
