//! A game together with the plays that another program made in it, and a claim about those plays.

use serde::{Deserialize, Serialize};

use super::OnGames;
use crate::claim::{Case, Claim, Draw, Judge, Statement, Stop};
use crate::learner::classifier::Score;
use crate::learner::{Driver, Fault, Play};
use crate::num::{Number, Real};
use crate::setting::experts::{self, Weights};
use crate::setting::{Game, Setting, Setup};

/// A game and the program's play in each of its rounds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recorded {
    #[serde(flatten)]
    pub(crate) game: Game,
    /// For each round the weights or the point, or else the one prediction or score.
    pub(crate) plays: Vec<Vec<Number>>,
}

impl Case for Recorded {
    fn size(&self) -> usize {
        self.game.size()
    }

    fn validate(&self) -> Result<(), String> {
        if self.plays.len() == self.game.rounds.len() {
            self.game.validate()
        } else {
            Err("it needs one of \"plays\" for each round".to_owned())
        }
    }

    fn up_to(&self, round: usize) -> Option<Self> {
        Some(Self { game: self.game.up_to(round)?, plays: self.plays.get(..round)?.to_vec() })
    }
}

/// The play that these numbers stand for. Weights count up to a positive factor.
pub(crate) fn play_of<T: Real>(
    setting: Setting,
    setup: &Setup,
    numbers: &[Number],
) -> Result<Play<T>, Fault> {
    let values = || numbers.iter().map(T::of).collect();
    let are_weights =
        numbers.iter().all(|x| *x >= Number::ZERO) && !numbers.iter().all(Number::is_zero);
    match (setting, setup.expert_loss().has_advice(), numbers) {
        (Setting::Convex, ..) => Ok(Play::Convex(values())),
        (Setting::Classifier, _, [score]) => {
            Ok(Play::Classifier(Score::with_sign(T::of(score), score.cmp(&Number::ZERO))))
        }
        (Setting::Experts, true, [prediction]) => {
            Ok(Play::Experts(experts::Play::predicting(T::of(prediction))))
        }
        (Setting::Experts, false, _) if are_weights && numbers.len() == setup.size => {
            Ok(Play::Experts(experts::Play::average(Weights::new(values()), None)))
        }
        (Setting::Experts, false, _) => {
            Err(format!("a play is {} weights, none negative and not all zero", setup.size).into())
        }
        _ => Err(Fault::Invalid("a play is one number here".to_owned())),
    }
}

/// A claim about the recorded plays, whichever algorithm made them.
pub(crate) struct OnRecorded(pub(crate) OnGames);

impl Claim for OnRecorded {
    type Case = Recorded;

    fn statement(&self) -> Statement {
        self.0.words()
    }

    /// Only the program itself can make plays, so this is the game of no rounds.
    fn generate(&self, _: &mut Draw) -> Recorded {
        Recorded { game: Game::new(self.0.learner().setup(2), Vec::new()), plays: Vec::new() }
    }

    fn check<T: Real>(&self, case: &Recorded, judge: &mut Judge<T>) -> Result<(), Stop> {
        let Recorded { game, plays } = case;
        let learner = self.0.learner();
        let setup = learner.complete(&game.setup, game.horizon())?;
        let mut driver = Driver::following(learner.setting(), &setup);
        let mut watch = self.0.watch(&setup, &game.chosen)?;
        for (round, play) in game.rounds.iter().zip(plays) {
            driver.update(round, Some(play_of(learner.setting(), &setup, play)?))?;
            watch.observe(round, &driver, judge)?;
        }
        Ok(())
    }
}
