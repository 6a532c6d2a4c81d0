//! The one loop of a round: open it, ask the learner, price the play, and let the learner update.

mod model;
mod play;
mod rounding;

use std::sync::Arc;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

pub use play::{Play, Step};
use rounding::Shadows;

use super::{Fault, Learner, State, bandit, classifier, convex, experts};
use crate::num::{Number, Real};
use crate::setting::experts::Weights;
use crate::setting::random::pick;
use crate::setting::{Round, Setting, Setup};

/// Plays a learner through a game in the number type `T`. A clone goes on from the same point.
///
/// ```
/// use regretcheck::learner::{Driver, Learner, experts::Hedge};
/// use regretcheck::num::{Field, Precise};
/// use regretcheck::setting::Round;
///
/// let hedge = Learner::new(Hedge);
/// let mut driver = Driver::<Precise>::new(&hedge, &hedge.setup(2).with("beta", "1/2"), 2)?;
/// for _ in 0..2 {
///     driver.round(&Round::losses(vec![0.into(), 1.into()]))?;
/// }
/// assert_eq!(driver.step().loss().to_number(), Some("5/6".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Driver<T: Real> {
    setup: Arc<Setup>,
    referee: Referee<T>,
    /// The learner in `T`. There is none where others make the plays.
    state: Option<State<T>>,
    shadows: Option<Box<Shadows>>,
    /// Whether the learner has been shown a round that is not finished yet.
    is_open: bool,
    /// Its play in that round.
    proposed: Option<Play<T>>,
    rounded_from: Option<usize>,
}

#[derive(Clone)]
enum Referee<T> {
    Experts(Box<experts::Referee<T>>),
    Convex(convex::Referee<T>),
    Classifier(classifier::Referee<T>),
    Bandit(bandit::Referee<T>),
}

impl<T: Real> Driver<T> {
    /// A learner that is never rounded, in a game of `horizon` rounds unless the setup says.
    ///
    /// # Errors
    /// If the setup makes no game for this learner.
    pub fn new(learner: &Learner, setup: &Setup, horizon: usize) -> Result<Self, Fault> {
        let setup = learner.complete(setup, horizon)?;
        let state = Some(learner.start(&setup)?);
        Ok(Self { state, ..Self::following(learner.setting(), &setup) })
    }

    /// The same, but a learner with feedback is played unrounded only while that is affordable, and
    /// from then on in doubles. The losses of those plays stay certified. They speak of the learner
    /// only until [`strayed_from`](Self::strayed_from).
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub(crate) fn rounding(
        learner: &Learner,
        setup: &Setup,
        horizon: usize,
    ) -> Result<Self, Fault> {
        let mut driver = Self::new(learner, setup, horizon)?;
        if learner.has_feedback(&driver.setup) {
            driver.shadows = Some(Box::new(Shadows::new(learner, &driver.setup)));
        }
        Ok(driver)
    }

    /// A game with no learner, in which each [`update`](Self::update) is given the play.
    pub(crate) fn following(setting: Setting, setup: &Setup) -> Self {
        let referee = match setting {
            Setting::Experts => Referee::Experts(Box::new(experts::Referee::new(setup))),
            Setting::Convex => Referee::Convex(convex::Referee::new(setup)),
            Setting::Classifier => Referee::Classifier(classifier::Referee::new(setup)),
            Setting::Bandit => Referee::Bandit(bandit::Referee::new(setup)),
        };
        let state = None;
        let shadows = None;
        let proposed = None;
        let rounded_from = None;
        Self {
            setup: Arc::new(setup.clone()),
            referee,
            state,
            shadows,
            is_open: false,
            proposed,
            rounded_from,
        }
    }

    /// The setup, with its horizon and the learner's defaults.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Whether its plays are rounded once that becomes necessary.
    pub(crate) fn may_round(&self) -> bool {
        self.shadows.is_some()
    }

    /// The first round, from 1, whose play was rounded to doubles.
    pub(crate) fn rounded_from(&self) -> Option<usize> {
        self.rounded_from
    }

    /// The learner's next play. It reads only what a learner may see of the round: the advice and
    /// who is awake, or the instance. An adversary can fill in the rest once it has seen the play.
    ///
    /// # Errors
    /// If the round does not fit the setup, or the play depends on a sign that `T` cannot tell.
    pub fn play(&mut self, round: &Round) -> Result<&Play<T>, Fault> {
        self.open(round)?;
        let play =
            if self.shadows.is_some() { self.ask_with_shadows(round) } else { self.ask(round) };
        Ok(self.proposed.insert(play?))
    }

    /// The probability with which a bandit asks to see the next round's losses, if it has to ask.
    pub(crate) fn query_probability(&self) -> Option<&T> {
        if let Some(State::Bandit(learner)) = &self.state {
            learner.query_probability()
        } else {
            None
        }
    }

    /// Opens a bandit's round, and writes into it the action and any query, as drawn in doubles.
    pub(crate) fn draw(
        &mut self,
        round: &mut Round,
        random: &mut ChaCha8Rng,
    ) -> Result<&Weights<T>, Fault> {
        let chance = self.query_probability().map(T::approx);
        let weights = self.play(round)?.weights().ok_or("only a bandit draws".to_owned())?;
        let odds = weights.relative().iter().map(|it| (it.clone() / weights.total()).approx());
        round.action = Some(pick(odds, random));
        round.queried = chance.map(|chance| random.random::<f64>() < chance);
        Ok(weights)
    }

    /// Finishes the round with the play that was `made`, or else with the learner's own.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    pub fn update(&mut self, round: &Round, made: Option<Play<T>>) -> Result<(), Fault> {
        if !self.is_open {
            // Whoever brings a play needs no other, but the learner must still see the round open.
            let shown = self.play(round).map(drop);
            if made.is_none() || !self.is_open {
                shown?;
            }
        }
        let play = match (made, self.proposed.take()) {
            (Some(made), proposed) => with_own_weights(made, proposed),
            (None, Some(proposed)) => proposed,
            (None, None) => return Err(Fault::Undecided("the learner has no play".to_owned())),
        };
        self.is_open = false;
        if self.shadows.is_some() {
            self.close_with_shadows(round, play)
        } else {
            self.close(round, play)
        }
    }

    /// Plays a whole round.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    pub fn round(&mut self, round: &Round) -> Result<Step<'_, T>, Fault> {
        self.is_open = false;
        self.update(round, None).map(|()| self.step())
    }

    /// The game after a round in which the learner had no play, with a plain one in its place.
    pub(crate) fn with_stand_in(&self, round: &Round) -> Result<Self, Fault> {
        let mut driver = Self { state: None, shadows: None, ..self.clone() };
        driver.open(round)?;
        let uniform = Weights::uniform(self.setup.size);
        let play = match &driver.referee {
            Referee::Experts(referee) => {
                Play::Experts(crate::setting::experts::Play::average(uniform, referee.advice()))
            }
            Referee::Convex(_) => Play::Convex(vec![T::zero(); self.setup.size]),
            Referee::Classifier(_) => Play::Classifier(classifier::Score::new(T::zero())?),
            Referee::Bandit(_) => Play::Bandit(uniform),
        };
        driver.record(round, play).map(|()| driver)
    }

    /// The round that was finished last. Before the first, only its totals mean anything.
    pub fn step(&self) -> Step<'_, T> {
        match &self.referee {
            Referee::Experts(referee) => Step::Experts(referee.step()),
            Referee::Convex(referee) => Step::Convex(referee.step()),
            Referee::Classifier(referee) => Step::Classifier(referee.step()),
            Referee::Bandit(referee) => Step::Bandit(referee.step()),
        }
    }

    /// From now on each [`update`](Self::update) is given the play.
    pub(crate) fn dismiss_learner(&mut self) {
        // A bandit's round shows nothing before the play, so it needs no opening.
        self.is_open = matches!(self.referee, Referee::Bandit(_));
        self.state = None;
    }

    /// See [`ClassifierLearner::weights`](super::ClassifierLearner::weights).
    pub(crate) fn classifier_weights(&self) -> Option<Vec<T>> {
        if let Some(State::Classifier(learner)) = &self.state { learner.weights() } else { None }
    }

    /// The referee of a game with experts, which can price a play that is not made.
    pub(crate) fn experts(&mut self) -> Option<&mut experts::Referee<T>> {
        if let Referee::Experts(referee) = &mut self.referee { Some(referee) } else { None }
    }

    fn open(&mut self, round: &Round) -> Result<(), Fault> {
        self.is_open = false;
        self.proposed = None;
        match &mut self.referee {
            Referee::Experts(referee) => referee.open(round)?,
            Referee::Classifier(referee) => referee.open(round)?,
            Referee::Convex(_) | Referee::Bandit(_) => {}
        }
        self.is_open = true;
        Ok(())
    }

    fn ask(&mut self, round: &Round) -> Result<Play<T>, Fault> {
        match (&mut self.state, &self.referee, &round.prediction) {
            (Some(State::Experts(learner)), Referee::Experts(referee), _) => {
                referee.ask(&mut **learner).map(Play::Experts).map_err(Fault::of_play)
            }
            (Some(State::Convex(learner)), Referee::Convex(_), _) => {
                learner.play().map(Play::Convex).map_err(Fault::of_play)
            }
            (Some(State::Classifier(learner)), Referee::Classifier(referee), _) => {
                learner.play(&referee.x).map(Play::Classifier).map_err(Fault::of_play)
            }
            (Some(State::Bandit(learner)), Referee::Bandit(_), _) => {
                learner.play().map(Play::Bandit).map_err(Fault::of_play)
            }
            (None, Referee::Experts(referee), Some(recorded)) => {
                let play = crate::setting::experts::Play::predicting(referee.onto_unit(recorded));
                Ok(Play::Experts(play))
            }
            (None, Referee::Classifier(_), Some(label)) => {
                let sign = label.cmp(&Number::ZERO);
                Ok(Play::Classifier(classifier::Score::with_sign(T::of(label), sign)))
            }
            _ => Err(Fault::Invalid("this game has no learner of its setting".to_owned())),
        }
    }

    /// Prices the play and records the round. Nothing is recorded if it fails.
    fn record(&mut self, round: &Round, play: Play<T>) -> Result<(), Fault> {
        match (&mut self.referee, play) {
            (Referee::Experts(referee), Play::Experts(play)) => {
                referee.reveal(round).and_then(|()| referee.close(round, play))
            }
            (Referee::Convex(referee), Play::Convex(point)) => referee.close(round, point),
            (Referee::Classifier(referee), Play::Classifier(score)) => referee.close(round, score),
            (Referee::Bandit(referee), Play::Bandit(weights)) => referee.close(round, weights),
            _ => Err(Fault::Invalid("this play belongs to another setting".to_owned())),
        }
    }

    /// Hands the recorded round to the learner.
    fn teach(&mut self) -> Result<(), Fault> {
        match (&mut self.state, &self.referee) {
            (Some(State::Experts(learner)), Referee::Experts(by)) => learner.update(&by.step()),
            (Some(State::Convex(learner)), Referee::Convex(by)) => learner.update(&by.step()),
            (Some(State::Classifier(learner)), Referee::Classifier(by)) => {
                learner.update(&by.step())
            }
            (Some(State::Bandit(learner)), Referee::Bandit(by)) => learner.update(&by.step()),
            _ => Ok(()),
        }
    }

    fn close(&mut self, round: &Round, play: Play<T>) -> Result<(), Fault> {
        self.record(round, play).and_then(|()| self.teach().map_err(Fault::of_play))
    }
}

impl Driver<f64> {
    /// Plays a bandit's whole round with a [`draw`](Self::draw), and returns its weights as exact
    /// numbers. There are none where doubles give no play.
    pub(crate) fn round_drawn<T: Real>(
        &mut self,
        round: &mut Round,
        random: &mut ChaCha8Rng,
    ) -> Option<Weights<T>> {
        let exact = |weight: &f64| Some(T::of(&Number::from_f64(*weight)?));
        let weights = self.draw(round, random).ok()?.relative();
        let weights = weights.iter().map(exact).collect::<Option<_>>()?;
        self.update(round, None).ok()?;
        Some(Weights::new(weights))
    }
}

/// Another program may hide its weights, or show them only as confidences have scaled them. The
/// learner that follows it then goes on from its own.
fn with_own_weights<T>(mut made: Play<T>, proposed: Option<Play<T>>) -> Play<T> {
    if let (Play::Experts(made), Some(Play::Experts(own))) = (&mut made, proposed)
        && made.unscaled.is_none()
    {
        made.unscaled = own.unscaled.or(own.weights.filter(|_| made.weights.is_none()));
    }
    made
}
