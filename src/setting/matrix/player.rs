use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::setting::random::pick;

/// What the adversary chose for one round. A player reads only the part that its feedback allows.
#[derive(Debug)]
pub struct Outcome<'a, T> {
    /// Each action's loss.
    pub losses: &'a [T],
    /// What each action would be shown in partial monitoring.
    pub signals: &'a [T],
}

/// A randomised forecaster that leaves its draws to the caller, who may sample or enumerate them.
pub trait Player<T>: Send + Sync {
    /// The probability of each action in this round.
    fn distribution(&self) -> &[T];

    /// The probability of asking to see this round's outcome, for a player that has to ask.
    fn query_probability(&self) -> Option<&T> {
        None
    }

    /// Ends the round in which `action` was drawn, and the coin for a query came up `queried`.
    fn observe(&mut self, action: usize, queried: bool, outcome: &Outcome<'_, T>);

    /// A copy, for another branch of the probability tree.
    fn fork(&self) -> Box<dyn Player<T>>;
}

/// Samples one round, and returns the action and whether the outcome was queried.
pub(crate) fn play_round(
    player: &mut dyn Player<f64>,
    outcome: &Outcome<'_, f64>,
    random: &mut ChaCha8Rng,
) -> (usize, bool) {
    let action = pick(player.distribution(), random);
    let queried = player.query_probability().is_some_and(|&odds| random.random::<f64>() < odds);
    player.observe(action, queried, outcome);
    (action, queried)
}
