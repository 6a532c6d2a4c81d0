//! A run as it went.

use super::case::{Round, Script};
use super::judge::{Assessment, Gap, Phase};
use super::start::exactly;
use super::{Breach, Kind, Play, Traces};
use crate::engine::Check;
use crate::engine::linear::judge_mistakes;
use crate::setting::linear::{Example, Label, Sequence, Vector};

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
}

/// What the subject played in one round, and about what it should have.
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
}

impl Record {
    pub(super) fn new(script: Script) -> Self {
        Self {
            script,
            turns: Vec::new(),
            departures: Vec::new(),
            is_unsupported: false,
            is_broken: false,
            checks: Vec::new(),
            excess: 0.0,
            rounds: 0,
            sharp: 0,
            wrong: 0,
        }
    }

    /// Counts a round, and returns it as a turn.
    ///
    /// Once a subject's state is wrong, later plays say nothing new. A wrong first play alone may
    /// leave the state right, so a run has one more departure if the subject recovers from that.
    pub(super) fn count(&mut self, play: Play, assessment: Assessment, phase: Phase) -> Turn {
        let Assessment { expected, tolerance, is_sharp, gap, bias } = assessment;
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

    pub(super) fn judge_mistakes(&mut self, is_rounded: bool) {
        let example = |round: &Round| Example {
            x: Vector::dense(round.x.iter().copied().map(exactly)),
            y: if round.y > 0.0 { Label::Plus } else { Label::Minus },
        };
        let Script { start, rounds } = &self.script;
        let case = Sequence::new(start.for_classifier(), rounds.iter().map(example).collect());
        let is_mistake = |t: &usize| self.turns[*t].play.prediction != Some(rounds[*t].y);
        self.checks =
            mistake_bounds(case, (0..self.turns.len()).filter(is_mistake).collect(), is_rounded);
    }
}

pub(super) fn mistake_bounds(case: Sequence, mistakes: Vec<usize>, is_rounded: bool) -> Vec<Check> {
    let bounds = judge_mistakes(case, mistakes, is_rounded).into_iter();
    bounds.map(|bound| Check::new(bound.statement.id, bound.outcome)).collect()
}
