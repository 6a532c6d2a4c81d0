//! The runs that a subject is put through.

mod bandit;
mod experts;
mod linear;
mod tactic;

pub(super) use tactic::{Tactic, View};

use super::case::{Round, Script};
use super::plan::Wish;
use super::{Algorithm, Family, Plan, Precision, Start};
use crate::adversary::Draw;
use crate::learner::Fault;
use crate::limits::wire::RUN_VALUES;
use crate::setting::experts::Loss;

/// No scenario grows past this many rounds, however small a pinned rate is.
const LONGEST: f64 = 40_000.0;

/// A run, and the way its rounds adapt to the subject.
pub(super) struct Scenario {
    pub(super) name: &'static str,
    pub(super) script: Script,
    pub(super) tactic: Tactic,
}

impl Scenario {
    /// Exactly these rounds.
    pub(super) fn fixed(script: &Script) -> Self {
        Self { name: "witness", script: script.clone(), tactic: Tactic::Fixed }
    }
}

/// Every scenario of a plan, the plainest first.
pub(super) fn all(plan: &Plan, precision: Precision) -> Result<Vec<Scenario>, Fault> {
    let draw = Draw::seeded(plan.seed, "conform", 0);
    let mut maker = Maker { plan, precision, loss: None, draw, made: Vec::new() };
    for loss in plan.losses() {
        maker.loss = loss;
        match plan.algorithm.family() {
            Family::Experts => experts::add_all(&mut maker)?,
            Family::Linear => linear::add_all(&mut maker)?,
            Family::Bandit => bandit::add_all(&mut maker)?,
        }
    }
    Ok(maker.made)
}

/// One short random run, whose values suit either precision.
#[cfg(any(feature = "proptest", feature = "quickcheck"))]
pub(super) fn sample(plan: &Plan, mut draw: Draw) -> Result<Script, Fault> {
    let loss = draw.pick(&plan.losses());
    let mut maker = Maker { plan, precision: Precision::F32, loss, draw, made: Vec::new() };
    let (size, rounds) = (maker.draw.between(2..=6), maker.draw.between(1..=40));
    let (wish, steps) = (maker.wish(size, rounds), maker.draw.pick(&[1, 4, 1 << 20]));
    maker.add("sample", wish, Tactic::Fixed, |start, draw, _| {
        let value = |draw: &mut Draw| draw.grid(steps).to_f64();
        let (x, y) = (values(start, || value(draw)), value(draw));
        match start.algorithm.family() {
            Family::Linear => Round::new(x.iter().map(|x| 2.0 * x - 1.0).collect(), label(draw)),
            Family::Experts => experts::under_loss(start, Round::new(x, y), 10),
            Family::Bandit => Round::new(x, 0.0),
        }
    })?;
    Ok(maker.made.remove(0).script)
}

struct Maker<'a> {
    plan: &'a Plan,
    precision: Precision,
    loss: Option<Loss>,
    draw: Draw<'a>,
    made: Vec<Scenario>,
}

impl Maker<'_> {
    /// A run of this shape with random parameters.
    fn wish(&mut self, size: usize, rounds: usize) -> Wish {
        let (draw, algorithm) = (&mut self.draw, self.plan.algorithm);
        let share = if draw.one_in(4) { 1.0 } else { (-4.0 * draw.double()).exp2() };
        let eta = match (algorithm, self.loss) {
            // Greedy stays where its loss is mixable.
            (Algorithm::Greedy, Some(Loss::Square)) | (Algorithm::Winnow, _) => 2.0 * share,
            (Algorithm::Hedge, _) => 4.0 * share,
            _ => share,
        };
        let p = if draw.one_in(2) {
            draw.pick(&[2.0, 2.0, 3.0, 4.0])
        } else {
            2.0 + 3.0 * draw.double()
        };
        let gamma = 0.02 + 0.7 * draw.double();
        let is_tuned = algorithm == Algorithm::Exp3P && draw.one_in(2);
        let [eta, gamma] = [eta, gamma].map(|value| (!is_tuned).then_some(value));
        Wish { size, rounds, loss: self.loss, eta, gamma, p }
    }

    /// The same with this η. Greedy takes the largest η at which its loss is mixable.
    fn wish_at(&mut self, size: usize, rounds: usize, eta: f64) -> Wish {
        let eta = match (self.plan.algorithm, self.loss) {
            (Algorithm::Greedy, Some(Loss::Square)) => eta.min(2.0),
            (Algorithm::Greedy, _) => eta.min(1.0),
            _ => eta,
        };
        Wish { eta: Some(eta), ..self.wish(size, rounds) }
    }

    /// The rounds that it takes to move a log-weight by `multiple` times the range of `exp`.
    fn rounds_past_range(&self, wish: Wish, multiple: f64) -> Result<usize, Fault> {
        let start = self.plan.start(wish, self.precision)?;
        let eta = match start.algorithm.family() {
            Family::Bandit => start.for_bandit().0,
            _ => start.eta.unwrap_or(4.0),
        };
        Ok((multiple * self.precision.exp_range() / eta).ceil().min(LONGEST / 2.0) as usize)
    }

    /// Adds a run whose round `t`, from 0, is `round(start, draw, t)`.
    fn add(
        &mut self,
        name: &'static str,
        wish: Wish,
        tactic: Tactic,
        mut round: impl FnMut(&Start, &mut Draw, usize) -> Round,
    ) -> Result<(), Fault> {
        let size = self.plan.size.unwrap_or(wish.size).max(1);
        let length = wish.rounds.min(LONGEST as usize).min(RUN_VALUES / size).max(1);
        let start = self.plan.start(Wish { rounds: length, ..wish }, self.precision)?;
        let mut rounds: Vec<Round> =
            (0..length.min(start.rounds)).map(|t| round(&start, &mut self.draw, t)).collect();
        rounds.iter_mut().for_each(|round| round.fit(self.precision));
        self.made.push(Scenario { name, script: Script { start, rounds }, tactic });
        Ok(())
    }

    /// Runs that follow one another with the same setup, or with only the parameters changed.
    fn add_repeats(
        &mut self,
        round: impl Fn(&Start, &mut Draw, usize) -> Round,
    ) -> Result<(), Fault> {
        let (same, other) = (self.wish(3, 12), self.wish(3, 12));
        let name = "several runs in one process";
        [same, same, other]
            .into_iter()
            .try_for_each(|wish| self.add(name, wish, Tactic::Plain, &round))
    }
}

fn values(start: &Start, value: impl FnMut() -> f64) -> Vec<f64> {
    std::iter::repeat_with(value).take(start.size).collect()
}

fn bit(draw: &mut Draw) -> f64 {
    draw.below(2) as f64
}

fn label(draw: &mut Draw) -> f64 {
    2.0 * bit(draw) - 1.0
}

/// `first` for the first expert or action, and `rest` for the others.
fn first_and_rest(start: &Start, first: f64, rest: f64) -> Vec<f64> {
    (0..start.size).map(|i| if i == 0 { first } else { rest }).collect()
}

/// The largest exponent up to `wanted` for which a plain `degree`-th power stays within range.
fn exponent_within(precision: Precision, wanted: i32, degree: f64) -> i32 {
    wanted.min((precision.either(600.0, 64.0) / degree) as i32)
}
