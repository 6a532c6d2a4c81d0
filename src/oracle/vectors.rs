//! Test vectors: for each known fault, a short run on which it shows, with the right plays.

use serde::Serialize;

use super::case::{Case, Script};
use super::diagnose::distance;
use super::judge::Rules;
use super::quirk::{Quirk, Quirky};
use super::record::{Record, Turn};
use super::scenario::{self, Scenario};
use super::sitting::Sitting;
use super::subject::InProcess;
use super::{
    Algorithm, Allowance, Family, Feedback, Kernel, Link, Plan, Play, Precision, Reference, Start,
};
use crate::adversary::Draw;
use crate::learner::Fault;
use crate::setting::linear::Tie;

/// The JSON Schema of a file of vectors.
pub(crate) const SCHEMA: &str = include_str!("vectors.schema.json");
const FORMAT: u64 = 1;
/// What a play may differ by. It is at least ten times the derived tolerance of every round.
const TOLERANCE: f64 = 1e-6;

/// One algorithm's file.
#[derive(Serialize)]
pub(crate) struct Vectors {
    format: u64,
    algorithm: Algorithm,
    tolerance: f64,
    vectors: Vec<TestVector>,
}

#[derive(Serialize)]
struct TestVector {
    id: String,
    exposes: &'static str,
    description: String,
    start: Start,
    rounds: Vec<Exchange>,
}

#[derive(Serialize)]
struct Exchange {
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<Vec<f64>>,
    play: Play,
    update: Feedback,
}

fn sitting(link: impl Link + 'static, fixed: Option<f64>) -> Sitting<'static> {
    let allowance = Allowance { precision: Precision::F64, fixed };
    Sitting { link: Box::new(link), allowance, rules: Rules::ANY, progress: &(), deadline: None }
}

impl Vectors {
    pub(crate) fn of(algorithm: Algorithm) -> Result<Self, Fault> {
        let mut plan = Plan::from(algorithm);
        plan.tie = Some(Tie::Mistake);
        plan.kernel = (algorithm == Algorithm::KernelPerceptron).then_some(Kernel::Polynomial(2));
        let mut scenarios = scenario::all(&plan, Precision::F64)?;
        scenarios.retain(|scenario| scenario.name != "long run");
        let mut vectors: Vec<TestVector> = Vec::new();
        for &quirk in Quirk::ALL {
            let (exposes, _) = quirk.describe(&scenarios[0].script.start);
            if vectors.iter().all(|vector| vector.exposes != exposes) {
                let mut found = scenarios.iter().map(|scenario| exposing(quirk, scenario));
                vectors.extend(found.find_map(Result::transpose).transpose()?);
            }
        }
        Ok(Self { format: FORMAT, algorithm, tolerance: TOLERANCE, vectors })
    }

    pub(crate) fn count(&self) -> usize {
        self.vectors.len()
    }
}

/// Whether a learner that is off by far more than rounding still stays near these plays. Exp3 and
/// the polynomial forecaster learn from their own plays, which can make any error grow, and an
/// instance on a classifier's boundary would fail the mimic of every quirk.
fn is_stable(right: &Record) -> bool {
    let mut nudged = Quirk::Scaled(1.0 + 1e-11).mimic(&right.script.start, Precision::F64);
    right.script.rounds.iter().zip(&right.turns).all(|(round, turn)| {
        let play = nudged.play(&round.x);
        nudged.learn(round, &play);
        distance(&right.script.start, &round.x, &turn.play, &play) <= TOLERANCE / 10.0
    })
}

/// A faulty classifier may show either label where the mimic shows a tie, and be right by luck.
fn rounds_whatever_ties_show(wrong: &Record) -> Result<Option<usize>, Fault> {
    let right =
        sitting(Reference::default(), None).play_case(&Case::alone(wrong.script.clone()))?;
    let rounds_for = |on_tie: f64| {
        let differs = |(right, wrong): (&Turn, &Turn)| {
            let shown = wrong.play.prediction.map(|sign| if sign == 0.0 { on_tie } else { sign });
            right.play.prediction != Some(0.0) && right.play.prediction != shown
        };
        right.turns.iter().zip(&wrong.turns).position(differs).map(|t| t + 1)
    };
    Ok(rounds_for(-1.0).zip(rounds_for(1.0)).map(|(minus, plus)| minus.max(plus)))
}

/// The scenario up to where the quirk shows, if it does and if rounding decides nothing before.
fn exposing(quirk: Quirk, scenario: &Scenario) -> Result<Option<TestVector>, Fault> {
    let is_linear = scenario.script.start.algorithm.family() == Family::Linear;
    let scenario = Scenario { script: scenario.script.clone(), ..*scenario };
    let mut faulty =
        sitting(InProcess(Quirky::new(quirk)), (!is_linear).then_some(100.0 * TOLERANCE));
    let wrong = faulty.play(scenario, &mut Draw::seeded(0, "vectors", 0))?;
    let Some(departure) = wrong.departures.first() else { return Ok(None) };
    let needed = if is_linear { rounds_whatever_ties_show(&wrong)? } else { Some(0) };
    let Some(needed) = needed else { return Ok(None) };
    let mut script = wrong.script.clone();
    script.rounds.truncate(departure.round.max(needed));

    let right = sitting(Reference::default(), None).play_case(&Case::alone(script))?;
    let is_clear =
        right.turns.iter().all(|turn| turn.is_sharp && 10.0 * turn.tolerance <= TOLERANCE);
    // The reference may have been dealt other actions, on which the quirk must still show.
    let shows = !faulty.play_case(&Case::alone(right.script.clone()))?.departures.is_empty();
    let is_clear = is_clear && is_stable(&right);
    let Record { script: Script { start, rounds }, turns, .. } = right;
    let exchanges = rounds.iter().zip(turns).map(|(round, turn)| Exchange {
        x: start.shows_x().then(|| round.x.clone()),
        play: Play { weights: turn.expected.weights.filter(|_| !start.shows_x()), ..turn.expected },
        update: round.feedback(&start),
    });
    let (rounds, (exposes, words)) = (exchanges.collect(), quirk.describe(&start));
    let id = format!("{}/{exposes}", start.algorithm);
    let description = format!("A play is wrong in {} {words}.", start.algorithm.title());
    Ok((is_clear && shows).then_some(TestVector { id, exposes, description, start, rounds }))
}
