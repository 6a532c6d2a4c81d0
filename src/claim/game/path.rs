//! One sequence of a bandit's draws, and what a claim makes of it.

use rand_chacha::ChaCha8Rng;

use super::theorem::Draws;
use super::watch::Watch;
use crate::claim::{Comparison, Judge, Mutation, Stop, at_most, intern};
use crate::learner::bandit::AnyDraws;
use crate::learner::{Driver, Fault, Learner, Play, Step};
use crate::num::Real;
use crate::setting::experts::Weights;
use crate::setting::{Game, Round, Setup};

/// A game after some draws. A clone goes on from the same round.
#[derive(Clone)]
pub(super) struct Path<T: Real> {
    driver: Driver<T>,
    watch: Watch<T>,
    /// The first round that the watch needs to see.
    first_round: usize,
    /// Asks for the claim's wrong variant.
    mutation: Option<Mutation>,
    /// Multiplies every bound.
    scale: Option<T>,
}

/// Why a path goes no further.
#[derive(Clone)]
pub(super) enum End {
    /// It misses this hypothesis, so nothing more is claimed on it.
    Missed(String),
    /// This arithmetic cannot follow it, for this reason.
    Lost(String),
}

impl End {
    /// # Errors
    /// If the stop ends the whole check, and not only one path.
    pub(super) fn of(stop: Stop) -> Result<Self, Stop> {
        match stop {
            Stop::NotApplicable(why) => Ok(Self::Missed(why)),
            Stop::Undecided(why) | Stop::Tied(why) => Ok(Self::Lost(why)),
            other => Err(other),
        }
    }
}

impl From<End> for Stop {
    fn from(end: End) -> Self {
        match end {
            End::Missed(why) => Self::NotApplicable(why),
            End::Lost(why) => Self::Undecided(why),
        }
    }
}

impl<T: Real> Path<T> {
    /// The path before the first draw.
    pub(super) fn start(driver: Driver<T>, watch: Watch<T>, first_round: usize) -> Self {
        Self { driver, watch, first_round, mutation: None, scale: None }
    }

    pub(super) fn altered(self, mutation: Option<Mutation>, scale: Option<T>) -> Self {
        Self { mutation, scale, ..self }
    }

    pub(super) fn draws(&self) -> Draws<T> {
        self.watch.draws()
    }

    pub(super) fn setup(&self) -> &Setup {
        self.driver.setup()
    }

    /// See [`Driver::query_probability`].
    pub(super) fn query_probability(&self) -> Option<&T> {
        self.driver.query_probability()
    }

    /// See [`Driver::draw`].
    pub(super) fn draw(&mut self, round: &mut Round, random: &mut ChaCha8Rng) -> Result<(), Stop> {
        self.driver.draw(round, random)?;
        Ok(())
    }

    /// Opens a round, and returns the probability of each action.
    pub(super) fn odds(&mut self, round: &Round) -> Result<Vec<T>, Stop> {
        match self.driver.play(round) {
            Ok(play) => Ok(weights_of(play)?.normalised()),
            Err(fault @ Fault::Illegal(_)) => {
                // The watch tells whether a hypothesis rules this round out.
                self.watch.play(round, &mut self.driver, &mut Judge::recording(self.mutation))?;
                Err(fault.into())
            }
            Err(fault) => Err(fault.into()),
        }
    }

    /// Ends the open round with its action, and returns the claim's comparisons in it.
    pub(super) fn finish_round(&mut self, round: &Round) -> Result<Vec<Comparison<T>>, Stop> {
        self.driver.update(round, None)?;
        self.observe(round)
    }

    /// The same with weights that take the place of the learner's. The learner then takes no
    /// further part.
    pub(super) fn follow_round(
        &mut self,
        round: &Round,
        weights: Weights<T>,
    ) -> Result<Vec<Comparison<T>>, Stop> {
        self.driver.dismiss_learner();
        self.driver.update(round, Some(Play::Bandit(weights)))?;
        self.observe(round)
    }

    /// For each round, comparisons whose sides enclose those of every path from this start. The
    /// list ends at the first round in which a path may miss a hypothesis.
    pub(super) fn enclosures(&self, learner: &Learner, game: &Game) -> Vec<Vec<Comparison<T>>> {
        let mut monitor = self.watch.clone().into_monitor();
        if !monitor.follows_any_draws() {
            return Vec::new();
        }
        let mut any = AnyDraws::new(learner, self.setup());
        let enclose = |at: usize| {
            let step = any.round(game.outcomes_at(at)).ok()?;
            if at + 1 < self.first_round {
                return Some(Vec::new());
            }
            let mut judge = Judge::recording(self.mutation);
            judge.at_round(at + 1);
            monitor.observe(&Step::Bandit(step), &mut judge).ok()?;
            Some(self.scaled(judge.take_comparisons()))
        };
        (0..game.length()).map_while(enclose).collect()
    }

    fn observe(&mut self, round: &Round) -> Result<Vec<Comparison<T>>, Stop> {
        if self.driver.step().round() < self.first_round {
            return Ok(Vec::new());
        }
        let mut judge = Judge::recording(self.mutation);
        self.watch.observe(round, &self.driver, &mut judge)?;
        Ok(self.scaled(judge.take_comparisons()))
    }

    fn scaled(&self, comparisons: Vec<Comparison<T>>) -> Vec<Comparison<T>> {
        match &self.scale {
            Some(factor) => comparisons.into_iter().map(|each| each.scaled(factor)).collect(),
            None => comparisons,
        }
    }
}

fn weights_of<T: Real>(play: &Play<T>) -> Result<&Weights<T>, Stop> {
    play.weights().ok_or(Stop::OtherLearner("it speaks of a bandit"))
}

pub(super) fn uneven_paths() -> Stop {
    Stop::Undecided("not every path makes the same comparisons, so they have no mean".to_owned())
}

/// Whether a path has broken a claim so far.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    #[default]
    Sound,
    /// It may have. That counts against a verdict of either kind.
    Open,
    Failed,
}

/// What the paths have shown of a claim that holds with a probability, beside their standings.
#[derive(Default)]
pub(super) struct Survey {
    label: Option<&'static str>,
    has_real_bound: bool,
    /// Whether a path met the hypotheses to its end, or may have.
    has_finished_path: bool,
    /// The first hypothesis that a path missed.
    missed: Option<String>,
    /// Why the first path that is open is so.
    pub(super) doubt: Option<String>,
    /// Whether a path is open for want of precision, and not for want of a value.
    pub(super) is_blurred: bool,
}

impl Survey {
    /// The standing of a path by these comparisons of one round alone.
    pub(super) fn rule<T: Real>(&mut self, round: usize, made: &[Comparison<T>]) -> Standing {
        let mut standing = Standing::Sound;
        for comparison in made {
            self.label.get_or_insert(comparison.label);
            self.has_real_bound = self.has_real_bound || !comparison.is_vacuous();
            match comparison.ruling().is_true {
                Some(true) => {}
                Some(false) => standing = Standing::Failed,
                None => {
                    self.doubt.get_or_insert_with(|| why_open(comparison, round));
                    self.is_blurred |= comparison.missing_term().is_none();
                    standing = standing.max(Standing::Open);
                }
            }
        }
        standing
    }

    /// The last standing of a path, which has an `end` if it stopped before that of the game.
    pub(super) fn close(&mut self, standing: Standing, end: Option<End>) -> Standing {
        self.has_finished_path |= !matches!(end, Some(End::Missed(_)));
        match end {
            None => standing,
            Some(End::Missed(why)) => {
                self.missed.get_or_insert(why);
                standing
            }
            Some(End::Lost(why)) => {
                self.doubt.get_or_insert(why);
                self.is_blurred = true;
                standing.max(Standing::Open)
            }
        }
    }

    /// `failure ≤ delta`, unless no path made a comparison.
    pub(super) fn comparison<T: Real>(
        &self,
        failure: T,
        delta: T,
        method: &str,
    ) -> Option<Comparison<T>> {
        let label = intern(&format!("P(not {}) ≤ δ ({method})", self.label?));
        let is_vacuous = !self.has_real_bound || T::one().at_most(&delta) == Some(true);
        Some(at_most(label, failure, delta).vacuous_if(is_vacuous))
    }

    /// How the check ends, once its `comparison` has been judged and is not false.
    pub(super) fn end(self, is_true: Option<bool>) -> Result<(), Stop> {
        match (self.missed, self.doubt) {
            (Some(why), _) if !self.has_finished_path => Err(Stop::NotApplicable(why)),
            (_, Some(why)) if is_true.is_none() => Err(Stop::Undecided(why)),
            _ => Ok(()),
        }
    }
}

/// Why a comparison on one path has no ruling.
pub(super) fn why_open<T: Real>(comparison: &Comparison<T>, round: usize) -> String {
    match comparison.missing_term() {
        Some(term) => format!(
            "{term} has no value in round {round} after some draws; add 'when' to leave it out"
        ),
        None => {
            format!("cannot tell whether {} in round {round} after some draws", comparison.label)
        }
    }
}

/// Puts the closest of one round's means last, which is the one that the report of a run shows.
pub(super) fn closest_last<M>(means: &mut [M], closeness: impl Fn(&M) -> Option<f64>) {
    let height = |at: &usize| closeness(&means[*at]).unwrap_or(f64::MIN);
    if let Some(at) = (0..means.len()).max_by(|a, b| height(a).total_cmp(&height(b))) {
        means[at..].rotate_left(1);
    }
}
